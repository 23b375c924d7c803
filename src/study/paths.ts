import { isAbsolute } from 'node:path';
import { isFeed, isPostFeed } from '../data/services/feeds.ts';
import { isModule } from './modules.ts';
import type { Settings } from './settings.ts';

// Only its start tells a scorer's folder from a name such as OWNER/NAME.
const isFolder = (scorer: string): boolean => scorer.startsWith('.') || isAbsolute(scorer);
const asFolder = (folder: string): string => (isFolder(folder) ? folder : `./${folder}`);

/** The same settings with every file's path changed. */
export function mapPaths(settings: Settings, change: (path: string) => string): Settings {
  const moved = <Part extends string>(part: Part): Part => (isModule(part) ? (change(part) as Part) : part);
  const located = (file: string): string => (isFeed(file) || isPostFeed(file) ? file : change(file));
  const { scorer, keywords } = settings;
  return {
    ...settings,
    features: settings.features.map(moved),
    models: settings.models.map(moved),
    prices: settings.prices.map(located),
    posts: settings.posts?.map(located),
    keywords: keywords && change(keywords),
    scorer: scorer && isFolder(scorer) ? asFolder(change(scorer)) : scorer,
    with: settings.with.map((entry) => ({ ...entry, file: located(entry.file) })),
  };
}

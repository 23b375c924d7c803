import { z } from 'zod';
import { settingsSchema } from './settings.ts';

/** A JSON Schema of the study file, with which editors complete and check it. `descriptions` are by key. */
export function studySchema(descriptions: Readonly<Record<string, string>>): object {
  const schema = z.toJSONSchema(settingsSchema.partial({ prices: true }), {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    // One item stands for a list of one.
    override({ jsonSchema: own }) {
      // So does a path for a file with nothing else to say.
      if (own.required?.includes('file')) own.type = ['object', 'string'] as never;
      if (own.type !== 'array') return;
      const { type, items, minItems, maxItems } = own;
      for (const key of ['type', 'items', 'minItems', 'maxItems']) delete own[key];
      own.anyOf = [items as z.core.JSONSchema.BaseSchema, { type, items, minItems, maxItems }];
    },
  });
  const described = Object.entries(schema.properties ?? {}).map(([key, own]) => [
    key,
    { description: descriptions[key], ...(own as object) },
  ]);
  return { ...schema, title: 'A nopeek study', properties: Object.fromEntries(described) };
}

export interface Progress {
  readonly task: string;
  readonly done: number;
  readonly total: number;
  /** When the time budget ends it at the latest, in milliseconds since 1970. */
  readonly deadline?: number;
}

/** How a caller steers and watches long work. */
export interface Controls {
  /** Default: all cores. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** The same controls, with a name before each task. */
export function labelled<Own extends Controls>(name: string, controls: Own): Own {
  const { onProgress } = controls;
  return {
    ...controls,
    onProgress: (progress) =>
      onProgress?.({
        ...progress,
        task: `${name}: ${progress.task.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`,
      }),
  };
}

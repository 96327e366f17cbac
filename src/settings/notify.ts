// Not built yet.
export type NotifySettings = Record<string, never>;

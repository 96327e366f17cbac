export type Calmed = { hostile: boolean; text: string };

// Not built yet.
export const calm = (text: string): Calmed => ({ hostile: false, text });

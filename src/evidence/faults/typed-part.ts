/** What a harness puts around the typed words. */
const WRAPPER = /<(system[_-]\w{1,20})>[\s\S]{0,20000}?<\/\1>/g;
const PICTURE = /\[image(?: #?\d+|: [^\]\n]{1,300})?\]|<\/?image\b[^>\n]{0,100}>/gi;

/** What the person typed or pasted, without a harness's notes and its marks for pictures. */
export const typedPart = (prompt: string): string => prompt.replace(WRAPPER, '').replace(PICTURE, '').trim();

export const holdsPicture = (prompt: string): boolean => prompt.search(PICTURE) >= 0;

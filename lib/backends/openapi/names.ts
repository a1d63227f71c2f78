/** The words of a name in any style: `nextPageToken` and `next-page-token` are `next_page_token`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^_|_$/g, '');
}

/** A name without its case and separators. */
export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
}

export function singularOf(noun: string): string {
  return noun.replace(/ies$/, 'y').replace(/(?<=ss|ch|sh|x|tus)es$|(?<![su])s$/, '');
}

/** Whether a field holds the id of its own object, or of another. */
export function isIdName(name: string): boolean {
  return /(^|_)(id|sid|gid|uid|uuid|guid)$/.test(wordsOf(name));
}

/** A name that a provider may have, from that of its folder or its file. */
export function providerNameOf(fileName: string): string {
  const unaccented = fileName.normalize('NFD').replace(/\p{M}/gu, '');
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? ['my', 'api'];
  return words.join('-').slice(0, 63).replace(/-$/, '');
}

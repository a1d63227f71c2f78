/** Says how a job's result is wrong. The sweep and the plain server must agree on it. */
export function harmOf({ expected, result, wroteTwice }) {
  if (wroteTwice) return 'The item is made twice';
  if (result === undefined) return 'The answer lacks its fields';

  const isBeginning =
    result.length < expected.length &&
    [...result].every((one, index) => one === [...expected][index]);
  if (typeof result === 'string') return isBeginning ? 'The text stops early' : 'The text differs';
  if (isBeginning) return 'The list stops early';
  if (result.some((one) => !expected.includes(one)))
    return 'The list has entries that are no items';
  return result.length < expected.length ? 'The list has a gap' : 'The list differs';
}

/** The digits of a number, which is `0.digits` times ten to the power `point`. */
interface Decimal {
  digits: string;
  point: number;
}

/** Go's `strconv.FormatFloat` for a finite value without its sign. No precision means shortest. */
export function formatFloat(value: number, verb: 'e' | 'f' | 'g', precision?: number): string {
  if (precision === undefined) {
    const decimal = shortest(value);
    if (verb === 'g') return general(decimal, 6);
    return verb === 'e' ? scientific(decimal) : positional(decimal);
  }
  const decimal = exact(value);
  if (verb === 'e') return scientific(round(decimal, precision + 1), precision);
  if (verb === 'f') return positional(round(decimal, decimal.point + precision), precision);

  const significant = Math.max(precision, 1);
  return general(round(decimal, significant), significant);
}

function shortest(value: number): Decimal {
  const [mantissa, exponent] = value.toExponential().split('e');
  return trimmed(mantissa!.replace('.', ''), Number(exponent) + 1);
}

/** `toFixed` rounds halves up and gives up at 1e21, so work from the exact binary value. */
function exact(value: number): Decimal {
  let scaled = value;
  let halvings = 0;
  for (; !Number.isInteger(scaled); halvings++) scaled *= 2;
  const digits = String(BigInt(scaled) * 5n ** BigInt(halvings));
  return trimmed(digits, digits.length - halvings);
}

function trimmed(digits: string, point: number): Decimal {
  const significant = digits.replace(/0+$/, '');
  return { digits: significant, point: significant === '' ? 1 : point };
}

/** Keeps `count` digits. An exact half goes to the even neighbour. */
function round({ digits, point }: Decimal, count: number): Decimal {
  if (count >= digits.length) return { digits, point };
  if (count < 0) return trimmed('', 1);
  const kept = BigInt(digits.slice(0, count));
  const rest = digits.slice(count);
  const goesUp = rest === '5' ? kept % 2n === 1n : rest > '5';
  const rounded = String(goesUp ? kept + 1n : kept);
  return trimmed(rounded, point + rounded.length - count);
}

function general(decimal: Decimal, exponentFrom: number): string {
  const exponent = decimal.point - 1;
  return exponent < -4 || exponent >= exponentFrom ? scientific(decimal) : positional(decimal);
}

function scientific({ digits, point }: Decimal, decimals = 0): string {
  const exponent = String(Math.abs(point - 1)).padStart(2, '0');
  return `${positional({ digits, point: 1 }, decimals)}e${point < 1 ? '-' : '+'}${exponent}`;
}

function positional({ digits, point }: Decimal, decimals = 0): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  const padded = fraction.padEnd(decimals, '0');
  return padded === '' ? whole : `${whole}.${padded}`;
}

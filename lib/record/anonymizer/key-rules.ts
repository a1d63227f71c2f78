import { describesOnly, looksSecret, wordsOf } from '../../core/secret-names';
import type { ValueKind } from '../../documents/kinds/recording';

const LAST_WORDS: Record<Exclude<ValueKind, 'secret' | 'ip'>, string> = {
  id: 'id uuid guid uid userid',
  name: 'name username firstname lastname fullname displayname nickname surname login ssid essid',
  serial: 'serial serialnumber serialno sn',
  mac: 'mac macaddr macaddress bssid hwaddr',
  imei: 'imei',
  imsi: 'imsi',
  iccid: 'iccid',
  hostname: 'hostname host fqdn domain',
  email: 'email mail',
  phone: 'phone telephone tel msisdn fax phonenumber',
  coordinate: 'lat lng lon long latitude longitude coordinate coord gps',
  address: 'address addresse addr street city town zip zipcode postcode postalcode postal location',
};

const KIND_OF_WORD = new Map(
  Object.entries(LAST_WORDS).flatMap(([kind, words]) =>
    words.split(' ').map((word) => [word, kind as ValueKind]),
  ),
);

/** `serial_number` is a serial and `mac_address` a MAC: these words leave it to the one before. */
const FOLLOWING_WORDS = new Set(['number', 'num', 'no', 'address', 'addr', 'code', 'line', 'list']);

const VERSION_WORDS = new Set(
  'version versions ver hwver swver fwver blver firmware fw release revision rev kernel build software'.split(
    ' ',
  ),
);

/** Kinds that hold for everything inside an object, such as each line of an address. */
export const INHERITED_KINDS: readonly ValueKind[] = [
  'secret',
  'address',
  'coordinate',
  'name',
  'id',
];

function kindOfWord(word = ''): ValueKind | undefined {
  return KIND_OF_WORD.get(word) ?? KIND_OF_WORD.get(word.replace(/s$/, ''));
}

/** What a key says of its value. */
export function kindOfKey(key: string): ValueKind | undefined {
  if (looksSecret(key)) return 'secret';
  const words = wordsOf(key);
  const last = words.at(-1) ?? '';
  const kind =
    (FOLLOWING_WORDS.has(last) ? kindOfWord(words.at(-2)) : undefined) ?? kindOfWord(last);
  if (kind || describesOnly(key)) return kind;
  // As in `macEth` or `imei_primary`.
  return (['mac', 'imei', 'imsi', 'iccid', 'serial'] as const).find((first) => first === words[0]);
}

export function isVersionKey(key: string): boolean {
  return VERSION_WORDS.has(wordsOf(key).at(-1) ?? '');
}

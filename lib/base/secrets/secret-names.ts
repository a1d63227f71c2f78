const SECRET_WORD =
  /(token|password|passwd|passphrase|passcode|secret|credential|authorization|cookie|apikey|accesskey|privatekey|signature|sessionid)s?$/;
const SECRET_WORDS = new Set(
  'key keys pass pwd psk pin puk jwt auth bearer session sid sig csrf xsrf otp community'.split(
    ' ',
  ),
);
/** `token_type` and `key_count` describe a secret, and are none. */
const DESCRIBING_WORDS = new Set(
  'type kind count length size enabled required expiry expires lifetime ttl at in mode method status state version algorithm'.split(
    ' ',
  ),
);

/** The words of `apiKey`, `X-Api-Key`, `API_KEY` or `api_key_2`, in lower case and without numbers. */
export function wordsOf(name: string): string[] {
  const spaced = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2');
  const words = spaced.toLowerCase().split(/[^\p{L}\d]+/u);
  return words
    .map((word) => (/^ipv[46]$/.test(word) ? word : word.replace(/\d+$/, '')))
    .filter(Boolean);
}

export function describesOnly(name: string): boolean {
  return DESCRIBING_WORDS.has(wordsOf(name).at(-1) ?? '');
}

/** Whether a key, header or parameter of this name is likely to hold a credential. */
export function looksSecret(name: string): boolean {
  const isSecretWord = (word: string): boolean => SECRET_WORD.test(word) || SECRET_WORDS.has(word);
  return !describesOnly(name) && wordsOf(name).some(isSecretWord);
}

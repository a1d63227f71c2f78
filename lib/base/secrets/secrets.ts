/** Values that must not reach a log, an error or a file. */
export class Secrets {
  static readonly MARK = '[redacted]';
  private readonly spellings = new Set<string>();

  /** Also covers the forms that the value takes in a URL, a form and a JSON string. */
  add(secret: string): void {
    if (secret === '') return;
    const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
    const inJson = JSON.stringify(secret).slice(1, -1);
    for (const spelling of [secret, inForm, inForm.replaceAll('+', '%20'), inJson])
      this.spellings.add(spelling);
  }

  /** Longest first, so that a secret inside another leaves no remainder of the longer one. */
  all(): string[] {
    return [...this.spellings].sort((left, right) => right.length - left.length);
  }

  redact(text: string): string {
    return this.all().reduce((rest, secret) => rest.replaceAll(secret, Secrets.MARK), text);
  }
}

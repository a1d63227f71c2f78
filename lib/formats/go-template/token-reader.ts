import { BOUNDS } from '../../base/bounds';
import type { Fail, Token, TokenKind } from './lexer';

/** The parsers' place in the tokens. */
export class TokenReader {
  private index = 0;
  private depth = 0;

  constructor(
    private readonly tokens: Token[],
    readonly fail: Fail,
  ) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)]!;
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  sees(kind: TokenKind, text?: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.kind === kind && (text === undefined || token.text === text);
  }

  accept(kind: TokenKind, text?: string): Token | undefined {
    return this.sees(kind, text) ? this.next() : undefined;
  }

  expect(kind: TokenKind, wanted: string, text?: string): Token {
    return this.accept(kind, text) ?? this.unexpected(wanted);
  }

  unexpected(wanted: string): never {
    const { text, offset } = this.peek();
    return this.fail(`expected ${wanted}, found ${text.trim() || 'the end'}`, offset);
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > BOUNDS.templateDepth) {
      this.fail(`nested past the limit of ${BOUNDS.templateDepth} levels`, this.peek().offset);
    }
    const result = parse();
    this.depth--;
    return result;
  }
}

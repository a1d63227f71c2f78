import { messageOf } from '../../base/errors';
import { suggest } from '../../base/text/suggest';
import type { Token } from './lexer';
import { readCharacter, readNumber, readString } from './literals';
import type { Command, Operand, Pipeline } from './syntax';
import type { TokenReader } from './token-reader';

const KEYWORD_CONSTANTS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

/** Parses what stands inside an action, and keeps track of the variables in scope. */
export class PipelineParser {
  /** Variable names by slot. Slot 0 is always `$`. */
  scope = ['$'];

  constructor(
    private readonly reader: TokenReader,
    private readonly functionNames: readonly string[],
  ) {}

  pipeline(mostVariables = 1): Pipeline {
    const { targets, declares } = this.targets(mostVariables);
    const commands = [this.command(false)];
    while (this.reader.accept('symbol', '|')) commands.push(this.command(true));

    // Declared last, so that `$x := add $x 1` reads the earlier $x.
    const slots = targets.map((target) =>
      declares ? this.scope.push(target.text) - 1 : this.slotOf(target),
    );
    return { slots, commands };
  }

  literal<T>(token: Token, read: (text: string) => T): T {
    try {
      return read(token.text);
    } catch (error) {
      return this.reader.fail(messageOf(error), token.offset);
    }
  }

  private targets(most: number): { targets: Token[]; declares: boolean } {
    const { reader } = this;
    const isTarget = [':=', '=', ','].some((symbol) => reader.sees('symbol', symbol, 1));
    if (!reader.sees('variable') || !isTarget) return { targets: [], declares: false };

    const targets = [reader.next()];
    while (targets.length < most && reader.accept('symbol', ',')) {
      targets.push(reader.expect('variable', 'a variable'));
    }
    const operator = reader.accept('symbol', '=') ?? reader.expect('symbol', ':= or =', ':=');
    return { targets, declares: operator.text === ':=' };
  }

  private command(isPipedInto: boolean): Command {
    const head = this.operand();
    const args: Operand[] = [];
    while (!this.atEndOfCommand()) {
      if (!this.reader.peek().afterSpace) this.reader.unexpected('a space between arguments');
      args.push(this.operand());
    }
    if (head.kind === 'constant' && head.value === null) {
      this.reader.fail('nil is not a command', head.offset);
    }
    if (isPipedInto && (head.kind === 'constant' || head.kind === 'dot')) {
      this.reader.fail('only a function can follow |', head.offset);
    }
    return { head, args };
  }

  private atEndOfCommand(): boolean {
    const { reader } = this;
    return reader.sees('close') || reader.sees('symbol', '|') || reader.sees('symbol', ')');
  }

  private operand(): Operand {
    const { offset } = this.reader.peek();
    if (this.reader.sees('field')) return this.fields({ kind: 'dot', offset });
    const term = this.term();
    const takesFields = term.kind !== 'constant' && term.kind !== 'dot';
    return takesFields && this.seesAttachedField() ? this.fields(term) : term;
  }

  private fields(of: Operand): Operand {
    const { text, offset } = this.reader.next();
    const field: Operand = { kind: 'field', of, name: text.slice(1), offset };
    return this.seesAttachedField() ? this.reader.nested(() => this.fields(field)) : field;
  }

  private seesAttachedField(): boolean {
    return this.reader.sees('field') && !this.reader.peek().afterSpace;
  }

  private term(): Operand {
    const { reader } = this;
    const { offset } = reader.peek();
    if (reader.accept('symbol', '(')) {
      const pipeline = reader.nested(() => this.pipeline());
      reader.expect('symbol', 'a closing parenthesis', ')');
      return { kind: 'group', pipeline, offset };
    }
    if (reader.accept('dot')) return { kind: 'dot', offset };
    if (reader.sees('variable'))
      return { kind: 'variable', slot: this.slotOf(reader.next()), offset };
    if (reader.sees('word')) return this.word(reader.next());
    if (reader.sees('string')) return this.constant(readString);
    if (reader.sees('character')) return this.constant(readCharacter);
    if (reader.sees('number')) return this.constant(readNumber);
    return reader.unexpected('a value');
  }

  private constant(read: (text: string) => unknown): Operand {
    const token = this.reader.next();
    return { kind: 'constant', value: this.literal(token, read), offset: token.offset };
  }

  private word({ text, offset }: Token): Operand {
    if (KEYWORD_CONSTANTS.has(text)) {
      return { kind: 'constant', value: KEYWORD_CONSTANTS.get(text), offset };
    }
    if (!this.functionNames.includes(text)) {
      this.reader.fail(
        `function "${text}" not defined ${suggest(text, this.functionNames)}`,
        offset,
      );
    }
    return { kind: 'function', name: text, offset };
  }

  private slotOf({ text, offset }: Token): number {
    const slot = this.scope.lastIndexOf(text);
    return slot === -1 ? this.reader.fail(`undefined variable "${text}"`, offset) : slot;
  }
}

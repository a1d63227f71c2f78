import { type Fail, tokenize } from './lexer';
import { readString } from './literals';
import { PipelineParser } from './pipeline-parser';
import type { Branch, Node, Tree } from './syntax';
import { TokenReader } from './token-reader';

export function parse(source: string, functionNames: readonly string[], fail: Fail): Tree {
  return new Parser(new TokenReader(tokenize(source, fail), fail), functionNames).tree();
}

class Parser {
  private readonly pipelines: PipelineParser;
  private readonly definitions = new Map<string, Node[]>();
  private openRanges = 0;

  constructor(
    private readonly reader: TokenReader,
    functionNames: readonly string[],
  ) {
    this.pipelines = new PipelineParser(reader, functionNames);
  }

  tree(): Tree {
    const main = this.nodes(true);
    if (!this.reader.sees('eof')) {
      const { text, offset } = this.reader.peek(1);
      this.reader.fail(`unexpected {{${text}}}`, offset);
    }
    return { main, definitions: this.definitions };
  }

  /** Reads up to `{{else}}`, `{{end}}` or the end of the source. */
  private nodes(isTopLevel = false): Node[] {
    const nodes: Node[] = [];
    while (!this.reader.sees('eof') && !this.seesKeyword('else') && !this.seesKeyword('end')) {
      const { kind, text, offset } = this.reader.next();
      if (kind === 'text') nodes.push({ kind, text, offset });
      else if (isTopLevel && this.reader.accept('word', 'define')) this.define(this.name(), offset);
      else nodes.push(this.action(offset));
    }
    return nodes;
  }

  private action(offset: number): Node {
    const { reader } = this;
    const keyword = reader.sees('word') ? reader.peek().text : undefined;
    switch (keyword) {
      case 'if':
      case 'with':
      case 'range':
        return reader.nested(() => this.branch(keyword, offset));
      case 'break':
      case 'continue':
        if (this.openRanges === 0) reader.fail(`{{${keyword}}} outside {{range}}`, offset);
        reader.next();
        this.close();
        return { kind: keyword, offset };
      case 'template':
      case 'block':
        return this.call(offset);
      case 'define':
        return reader.fail('{{define}} must be at the top level', offset);
      default: {
        const pipeline = this.pipelines.pipeline();
        this.close();
        return { kind: 'action', pipeline, offset };
      }
    }
  }

  private branch(kind: Branch['kind'], offset: number): Node {
    const { scope } = this.pipelines;
    const outerVariables = scope.length;
    const loops = kind === 'range' ? 1 : 0;
    this.reader.next();
    const pipeline = this.pipelines.pipeline(1 + loops);
    this.close();

    const ownVariables = scope.length;
    this.openRanges += loops;
    const body = this.nodes();
    this.openRanges -= loops;
    scope.length = ownVariables;

    const otherwise = this.otherwise(kind, offset);
    scope.length = outerVariables;
    return { kind, pipeline, body, otherwise, offset };
  }

  private otherwise(kind: Branch['kind'], offset: number): Node[] {
    let nodes: Node[] = [];
    if (this.acceptKeyword('else')) {
      if (kind !== 'range' && this.reader.sees('word', kind)) {
        // The chained branch reads the one {{end}} that they share.
        return [this.action(offset)];
      }
      this.close();
      nodes = this.nodes();
    }
    this.end(kind, offset);
    return nodes;
  }

  private call(offset: number): Node {
    const isBlock = this.reader.next().text === 'block';
    const name = this.name();
    const pipeline = this.reader.sees('close') && !isBlock ? undefined : this.pipelines.pipeline();
    if (isBlock) this.reader.nested(() => this.define(name, offset));
    else this.close();
    return { kind: 'template', name, pipeline, offset };
  }

  private define(name: string, offset: number): void {
    this.close();
    const outer = { scope: this.pipelines.scope, openRanges: this.openRanges };
    this.pipelines.scope = ['$'];
    this.openRanges = 0;
    const body = this.nodes();
    this.end('define', offset);
    this.pipelines.scope = outer.scope;
    this.openRanges = outer.openRanges;

    const earlier = this.definitions.get(name);
    if (!earlier || isBlank(earlier)) this.definitions.set(name, body);
    else if (!isBlank(body)) this.reader.fail(`template "${name}" is defined twice`, offset);
  }

  private name(): string {
    return this.pipelines.literal(this.reader.expect('string', 'a name in quotes'), readString);
  }

  private end(opener: string, offset: number): void {
    if (!this.acceptKeyword('end')) this.reader.fail(`this {{${opener}}} has no {{end}}`, offset);
    this.close();
  }

  private close(): void {
    this.reader.expect('close', '}}');
  }

  private seesKeyword(keyword: string): boolean {
    return this.reader.sees('open') && this.reader.sees('word', keyword, 1);
  }

  private acceptKeyword(keyword: string): boolean {
    if (!this.seesKeyword(keyword)) return false;
    this.reader.next();
    this.reader.next();
    return true;
  }
}

function isBlank(nodes: Node[]): boolean {
  return nodes.every((node) => node.kind === 'text' && node.text.trim() === '');
}

import { textOf, type TemplateFunctions } from './go-template/builtins';
import { compileGoTemplate } from './go-template/compile';
import { isTrue } from './go-template/values';

const FUNCTIONS: TemplateFunctions<void> = {
  default: { arity: [2, 2], call: ([fallback, value]) => (isTrue(value) ? value : fallback) },
  lower: { arity: [1, 1], call: ([text]) => textOf(text).toLowerCase() },
  upper: { arity: [1, 1], call: ([text]) => textOf(text).toUpperCase() },
  trimSuffix: {
    arity: [2, 2],
    call(args) {
      const [suffix, text] = args.map(textOf) as [string, string];
      return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
    },
  },
};

/** Renders `baseURL`, `tokenURL` or a default header. A param that is not set is empty. */
export function renderWithParams(
  template: string,
  params: Readonly<Record<string, string>> = {},
): string {
  if (!template.includes('{{')) return template;
  const words = template.match(/\w+/g) ?? [];
  const unset = Object.fromEntries(words.map((word) => [word, '']));
  return compileGoTemplate(template, FUNCTIONS)({ params: { ...unset, ...params } });
}

/** Undefined for anything but a whole http(s) URL. `new URL` would find a host in `https:///api`. */
export function parseHttpUrl(text: string): URL | undefined {
  return /^https?:\/\/[^/.:]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/** Where the token endpoint is when no account params are set. The host may depend on one. */
export function defaultTokenEndpoint(tokenURL: string): { origin?: string; path: string } {
  const rendered = renderWithParams(tokenURL);
  const url = parseHttpUrl(rendered);
  if (url) return { origin: url.origin, path: url.pathname };
  return { path: rendered.replace(/^[a-z]+:\/\/[^/]*/i, '').replace(/\?.*/, '') };
}

import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { Problem } from '../model.ts';

/** Any port, so that a tunnel from another port works. A name that merely resolves to loopback does not. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

const [SELF, NONE] = [["'self'"], ["'none'"]];

export const strictHeaders = (): MiddlewareHandler =>
  secureHeaders({
    strictTransportSecurity: false,
    xFrameOptions: 'DENY',
    // With `no-referrer`, browsers send the Origin of our own requests as "null".
    referrerPolicy: 'same-origin',
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: SELF,
      connectSrc: SELF,
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
      requireTrustedTypesFor: ["'script'"],
    },
  });

/** Refuses what another site asks for, also through a host name that it has pointed at this machine. */
export const ownPagesOnly: MiddlewareHandler = async (context, next) => {
  const [host = '', origin] = [context.req.header('host'), context.req.header('origin')];
  if (LOOPBACK.test(host) && (origin === undefined || origin === `http://${host}`)) return next();
  const problem: Problem = {
    message: 'This server answers only its own pages, on this machine.',
    next: 'Open the address that stopdigging ui printed.',
  };
  return context.json(problem, 403);
};

export function needsToken(token: string): MiddlewareHandler {
  const expected = Buffer.from(token);
  return async (context, next) => {
    const given = Buffer.from(context.req.header('authorization')?.replace(/^Bearer /, '') ?? '');
    if (given.length === expected.length && timingSafeEqual(given, expected)) return next();
    const problem: Problem = {
      message: 'This page has no valid token.',
      next: 'Open the whole address that stopdigging ui printed. The token is new at each start.',
    };
    return context.json(problem, 401);
  };
}

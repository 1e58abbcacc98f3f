// What an app needs besides its screens: retries, safe moves and one feed for all its games.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

export type Schemas = components["schemas"];

/** Sends the very same request, with its Idempotency-Key, until the server has had its say. */
async function patiently(request: Request): Promise<Response> {
  for (let tries = 0; ; tries++) {
    let seconds = Math.min(0.01 * 2 ** tries, 30) * (0.5 + Math.random());
    try {
      // Longer than the longest `wait`. The body is read here, since the line may also drop in the middle of it.
      const answer = await fetch(request.clone(), { signal: AbortSignal.timeout(75_000) });
      await answer.clone().arrayBuffer();
      if (answer.status !== 429 && answer.status < 500) return answer;
      seconds += Number(answer.headers.get("Retry-After"));
    } catch {
      // Nobody knows whether it arrived, and with the key nobody needs to.
    }
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
  }
}

export function ok<T>(answer: { data?: T; error?: Schemas["Problem"] }): T {
  if (answer.data === undefined) throw new Error(answer.error?.detail);
  return answer.data;
}

/** Make it once, when the player taps, and store it with the request until that is answered. */
export const newKey = () => ({ "Idempotency-Key": crypto.randomUUID() });

/** A client for a new account. */
export async function signUp(baseUrl: string, username: string, password: string) {
  const nobody = createClient<paths>({ baseUrl, fetch: patiently });
  const body = { username, password };
  const made = await nobody.POST("/api/v1/accounts", { body });
  // If only the answer was lost, the name is taken by us.
  const { token } = made.error?.code === "username_taken" ? ok(await nobody.POST("/api/v1/tokens", { body })) : ok(made);
  return createClient<paths>({ baseUrl, fetch: patiently, headers: { Authorization: `Bearer ${token}` } });
}

export type Api = Awaited<ReturnType<typeof signUp>>;

/** Each of the account's games now, and again whenever it changes. */
export async function* changes(api: Api): AsyncGenerator<Schemas["Summary"]> {
  let after: string | undefined;
  for (;;) {
    const answer = await api.GET("/api/v1/me/changes", { params: { query: { after, wait: 60 } } });
    if (answer.error?.code === "cursor_expired") {
      after = undefined;
      continue;
    }
    yield* ok(answer).games;
    after = ok(answer).cursor;
  }
}

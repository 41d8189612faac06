const DATA_KEY =
  /^\d+$|\d{5}|.@.+\.|^[\da-f]{8}-[\da-f]{4}-|^(?=.*\d)[\da-f]{12,}$|^\d{4}-\d\d|^\d+(?:\.\d+){3}$|^\+\d[\d ()-]{6}/i;
/** Such as `cus_NffrFeUfNV2Hib`. Words in camel case change case less often, and have no digit inside. */
const RANDOM_RUN = /[A-Za-z\d]{10,}/g;
const SWITCH = /[a-z][A-Z](?![a-z]{2})|[A-Za-z]\d+(?=[A-Za-z])/g;

/** Whether a text is an id, an e-mail address or the like, whatever stands beside it. */
export function isIdLike(text: string): boolean {
  return DATA_KEY.test(text) || (text.match(RANDOM_RUN) ?? []).some((run) => (run.match(SWITCH)?.length ?? 0) >= 3);
}

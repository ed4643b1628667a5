// The tokens that this browser holds: the GM's, and one for each character that its owner plays.

export const PLAYER_PAGE = "/me";

export const gmToken = () => localStorage.getItem("token");

export const setGmToken = (token) => localStorage.setItem("token", token);

/** @returns {string[]} with the newest last */
export const playerTokens = () => localStorage.getItem("players")?.split(" ").filter(Boolean) ?? [];

const storePlayerTokens = (tokens) => localStorage.setItem("players", tokens.join(" "));

export const forgetPlayerToken = (token) => storePlayerTokens(playerTokens().filter((each) => each !== token));

// A token comes after the #, which is never sent to a server. It is stored and taken off the address bar.
function storeToken() {
  if (!/^#[\w-]{20,}$/.test(location.hash)) return false;
  const token = location.hash.slice(1);
  if (location.pathname !== PLAYER_PAGE) setGmToken(token);
  else storePlayerTokens([...playerTokens().filter((each) => each !== token), token]);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
storeToken();
addEventListener("hashchange", () => storeToken() && location.reload());

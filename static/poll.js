// Asks `url` until `settled(answer)` is true, then reloads the page.
export async function reloadWhen(url, settled) {
  for (let wait = 200; ; wait = Math.min(wait * 1.3, 2000)) {
    await new Promise((resume) => setTimeout(resume, wait));
    const response = await fetch(url).catch(() => null);
    if (response?.ok && settled(await response.json())) return location.reload();
  }
}

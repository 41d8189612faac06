// Uses the editor in code-server as a person would, with keys and the mouse.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { startCodeServer } from './codeServer.mjs';

/** Opens `file` in a copy of `source`, with the packed extension installed, and hands the editor to `steps`. */
export async function drive({ source, file, vsix = 'jsonata-flows.vsix', ...options }, steps) {
  const scratch = mkdtempSync(join(tmpdir(), 'jsonata-flows-'));
  const folder = join(scratch, basename(resolve(source)));
  cpSync(source, folder, { recursive: true });
  const editor = await startCodeServer({ vsix, ...options });
  const { page } = editor;
  const quickInput = async (text) => {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-widget input').fill(text);
    await page.waitForTimeout(700);
    await page.keyboard.press('Enter');
    await page.waitForTimeout(500);
  };
  try {
    await editor.open(folder, { openFile: join(folder, file) });
    await page.waitForSelector('.codelens-decoration a', { timeout: 120_000 });
    await quickInput('>View: Close Primary Side Bar');
    await steps({
      page,
      folder,
      command: (title) => quickInput(`>${title}`),
      openFile: quickInput,
      goTo: (line, column = 1) => quickInput(`:${line}:${column}`),
      async shot(path) {
        await page.waitForTimeout(1200);
        await page.screenshot({ path });
      },
    });
  } finally {
    await editor.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

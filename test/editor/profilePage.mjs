// Uses the profile's webview in code-server, with the keyboard.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SHOP_FLOW } from '../support/shopFlow.mjs';
import { deliveriesOf } from '../support/webhooks.mjs';
import { drive } from './driver.mjs';

const MARKUP = '<img src=x><b>bold</b>';

/** Opens the profile of a flow with made-up orders. `steps` gets the editor, with the page as `view`. */
export async function driveShop(options, steps) {
  const scratch = mkdtempSync(join(tmpdir(), 'jsonata-flows-'));
  const source = join(scratch, 'shop');
  const stream = deliveriesOf();
  const lines = Array.from({ length: 1200 }, () => stream.next().value);
  mkdirSync(join(source, 'orders.fixtures'), { recursive: true });
  writeFileSync(join(source, 'orders.yaml'), SHOP_FLOW);
  writeFileSync(join(source, 'orders.fixtures/captured.jsonl'), lines.join('\n'));
  try {
    await drive({ source, file: 'orders.yaml', ...options }, async (editor) => {
      await editor.command('JSONata Flows: Show Payload Profile');
      const view = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
      await view.getByRole('treegrid').waitFor({ timeout: 120_000 });
      await steps({ ...editor, view });
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function testProfilePage() {
  return driveShop(
    { settings: { 'window.restoreWindows': 'preserve' } },
    async ({ page, view, folder, command, openFile }) => {
      const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
      };
      const selected = (name) => view.getByRole('heading', { name, exact: true, level: 2 }).waitFor();
      const cursorAt = (place) => page.locator('#status\\.editor\\.selection').getByText(place).waitFor();
      const violations = [];
      page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && violations.push(message));

      await view.getByRole('heading', { level: 1 }).click();
      await press('/');
      await page.keyboard.type('items sku');
      await selected('line_items[].sku');
      await view.getByRole('row', { name: /100% of items in 100% of payloads required/ }).waitFor();
      await press('ArrowDown', 'Tab', 'Tab', 'Tab', 'Enter');
      await cursorAt('Ln 23, Col 21 (3 selected)');
      console.log('✓ the keyboard leads from the filter to the line that reads a field');

      await view.getByRole('searchbox').press('Escape');
      await press('ArrowDown', 'ArrowLeft');
      await selected('line_items');
      await press('ArrowLeft');
      await view.getByRole('row', { name: /^line_items/, expanded: false }).waitFor();
      await press('ArrowDown');
      await selected('discount_code');
      await press('Enter');
      await page.getByRole('tab', { name: /captured\.jsonl/ }).waitFor();
      await cursorAt(/\((25|26) selected\)/);
      console.log('✓ the tree folds, and a field opens where a payload has it');

      await view.getByRole('tab', { name: 'Fields' }).press('End');
      await view.getByRole('tabpanel').getByText('14 forwarded twice').waitFor();
      await command('View: Focus Second Editor Group');
      await openFile('orders.yaml');
      await page.getByRole('tab', { name: /Profile: orders/ }).click();
      await view.getByRole('tab', { name: /Replay/, selected: true }).press('Home');
      await selected('discount_code');
      await view.getByRole('row', { name: /^line_items/, expanded: false }).waitFor();
      console.log('✓ the replay is shown, and the page is as it was left after it was hidden');

      const group = Object.fromEntries([...'abcdefghijklmnopqrst'].map((letter) => [`of_${letter}`, 1]));
      const groups = [...'abcdefghijklmnopqrst'].map((letter) => [`in_${letter}`, group]);
      const wide = Object.fromEntries([...'abcdefghij'].map((letter) => [`top_${letter}`, Object.fromEntries(groups)]));
      writeFileSync(join(folder, 'orders.fixtures/wide.json'), JSON.stringify({ type: 'wide', ...wide, [MARKUP]: 1 }));
      await view.getByRole('combobox', { name: 'Event type' }).selectOption('wide (1)');
      await view.getByText('4,212 fields').waitFor();
      await view.getByRole('treegrid').press('End');
      await selected(MARKUP);
      assert.ok((await view.getByRole('row').count()) < 100);
      assert.equal(await view.locator('img, b').count(), 0);
      assert.deepEqual(violations, []);
      console.log('✓ a new fixture shows, with thousands of fields, and its markup stays text');

      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      // The window's address opens the flow again, in front of the view.
      await page.waitForSelector('.codelens-decoration a', { timeout: 120_000 });
      await page.getByRole('tab', { name: /Profile: orders/ }).click();
      await view.getByRole('heading', { name: MARKUP, exact: true }).waitFor();
      console.log('✓ the view comes back with the window');
    },
  );
}

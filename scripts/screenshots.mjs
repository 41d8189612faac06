// Takes the README's pictures in code-server. It needs CODE_SERVER, Chromium and the packed extension.
import { drive } from '../test/editor/driver.mjs';
import { driveShop } from '../test/editor/profilePage.mjs';

const settings = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.activityBar.location': 'hidden',
  'breadcrumbs.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.fontSize': 13,
  'editor.lineHeight': 17,
};

await drive(
  { source: 'examples', file: 'orders.yaml', settings, viewport: { width: 1200, height: 1290 } },
  async (editor) => {
    const { page, goTo, shot, openFile } = editor;
    await shot('docs/images/run-through.png');

    await page.setViewportSize({ width: 1400, height: 720 });
    await goTo(31, 200);
    await page.keyboard.press('Enter');
    await page.keyboard.type('"email": order.custmer.email,', { delay: 40 });
    await page.keyboard.press('Escape');
    await page.waitForSelector('.squiggly-warning');
    await goTo(32, 31);
    await editor.command('Show or Focus Hover');
    await shot('docs/images/unknown-field.png');
    await page.keyboard.press('Escape');

    await openFile('batch.yaml');
    await page.waitForSelector('.squiggly-warning');
    await editor.command('View: Toggle Problems');
    // The panel has kept its height from the tall window.
    const { y } = await page.locator('.part.panel').boundingBox();
    await page.mouse.move(700, y);
    await page.mouse.down();
    await page.mouse.move(700, 510, { steps: 5 });
    await page.mouse.up();
    await goTo(17, 21);
    await page.keyboard.press('Control+Period');
    await page.waitForSelector('.action-widget .monaco-list-row');
    await shot('docs/images/quick-fix.png');
  },
);

await driveShop({ settings, viewport: { width: 1500, height: 900 } }, async ({ view, shot }) => {
  await view.getByRole('tab', { name: /Replay \d/ }).waitFor();
  await view.getByRole('combobox', { name: 'Which fields' }).selectOption('read');
  await view.getByRole('row', { name: /total_price/ }).click();
  await shot('docs/images/profile.png');
});

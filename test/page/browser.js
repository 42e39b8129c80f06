// Opens the page in Chromium, and keeps what it complains of.

import assert from 'node:assert/strict';
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import axe from 'axe-core';
import {chromium} from 'playwright-core';
import {eventually, patience} from './fridge.js';

export const phone = {viewport: {width: 375, height: 740}, hasTouch: true, isMobile: true};
export const desktop = {viewport: {width: 1240, height: 800}};

// The address bar's two pop-ups cost a second of CPU for each window. This list replaces Playwright's, so the rest is from that one.
const unwanted = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'AimEnabled', 'PaintHolding', 'HttpsUpgrades', 'MediaRouter', 'OptimizationHints',
  'NetworkTimeServiceQuerying', 'PreconnectToSearch', 'DestroyProfileOnBrowserClose'];

export function launch() {
  return chromium.launch({executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args: ['--disable-gpu', `--disable-features=${unwanted}`], timeout: patience});
}

/** Runs in the page. */
function overflowing() {
  return [...document.querySelectorAll('.card, fieldset')].filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className);
}

export async function visit(t, browser, url, options) {
  const context = await browser.newContext({locale: 'en-GB', reducedMotion: 'reduce', ...options});
  context.setDefaultTimeout(patience);
  const page = await context.newPage(), errors = [];
  t.after(() => context.close());
  page.on('console', message => { if (['error', 'warning'].includes(message.type())) errors.push(`${message.text()} ${message.location().url}`); });
  page.on('pageerror', error => errors.push(error.stack));
  page.on('dialog', dialog => { errors.push(`a script opened a dialog: ${dialog.message()}`); dialog.dismiss(); });
  page.on('request', request => { if (!request.url().startsWith(new URL(url).origin)) errors.push(`loaded from elsewhere: ${request.url()}`); });
  await options?.before?.(page);
  await page.goto(url);

  return Object.assign(page, {
    press: (name, within = page) => within.getByRole('button', {name, exact: true}).click(),
    see: (text, within = page) => within.getByText(text).filter({visible: true}).first().waitFor(),
    tab: name => page.getByRole('navigation').getByRole('link', {name}).click(),

    /** Chromium itself logs each request that fails. This takes out those that a test has brought about, of which there must be one. */
    async excuse(pattern) {
      await eventually(`the console to show ${pattern}`, () => errors.some(error => pattern.test(error)));
      errors.splice(0, Infinity, ...errors.filter(error => !pattern.test(error)));
    },

    /** Fails on a console error, an axe-core violation, or anything wider than its place. $SCREENSHOTS names a folder for pictures. */
    async audit(name) {
      if (process.env.SCREENSHOTS) {
        mkdirSync(process.env.SCREENSHOTS, {recursive: true});
        await page.evaluate(() => scrollTo(0, 0));
        await page.screenshot({path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true, caret: 'initial'});
      }
      if (!await page.evaluate(() => 'axe' in window)) await page.evaluate(axe.source);
      const {violations} = await page.evaluate(() => window.axe.run({resultTypes: ['violations'], preload: false, rules: {'target-size': {enabled: true}}}));
      assert.deepEqual(violations.map(({id, nodes}) => `${id}: ${nodes.map(node => `${node.html} ${node.failureSummary}`)}`), [], name);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, `the width of ${name}`);
      assert.deepEqual(await page.evaluate(overflowing), [], `what overflows in ${name}`);
      assert.deepEqual(errors, [], name);
    },
  });
}

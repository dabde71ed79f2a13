"""JavaScript and TypeScript: Jest, Vitest, Mocha and Chai, Jasmine, node:test, AVA, Playwright and Cypress."""

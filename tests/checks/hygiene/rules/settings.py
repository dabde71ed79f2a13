"""Runner settings and scripts that name reporters."""

CONFIG = "playwright.config.ts"
JUNIT = "['junit', { outputFile: 'out/junit.xml' }]"
NAMED = "Adds the TestRail, json, line and own reporters."


def config(reporters, before=""):
    return {CONFIG: f"{before}\nexport default defineConfig({{\n  reporter: {reporters},\n}});\n"}


def scripts(**commands):
    lines = ",\n".join(f'    "{name}": "{command}"' for name, command in commands.items())
    return {"package.json": f'{{\n  "scripts": {{\n{lines}\n  }}\n}}\n'}


BASE = config(f"[['html'], {JUNIT}]")

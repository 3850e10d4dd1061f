package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// loadEnvFile sets the variables of a file that the environment lacks.
func loadEnvFile(name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return fmt.Errorf("--env-file: %w", err)
	}
	settings, err := parseEnvFile(content)
	if err != nil {
		return fmt.Errorf("--env-file %s: %w", name, err)
	}
	for key, value := range settings {
		if err := os.Setenv(key, cmp.Or(os.Getenv(key), value)); err != nil {
			return fmt.Errorf("--env-file %s: setting %s: %w", name, key, err)
		}
	}
	return nil
}

// envLine matches one setting or none, and then a comment or none. Its groups are the key,
// and the value in quotes or else bare. A quoted value that spans lines holds no such quote,
// so that one left open cannot swallow the settings up to the next.
var envLine = regexp.MustCompile(`\A[ \t]*(?:#.*|(?:export[ \t]+)?([\w.]+)[ \t]*=` +
	`(?:[ \t]*(".*?"|'.*?'|"[^"]*"|'[^']*')|[ \t]*?([^\s"'].*?)??)(?:[ \t]+#.*)?[ \t]*)?\n`)

// parseEnvFile reads KEY=VALUE lines. Values are literal, where dotenv libraries expand $ and \,
// which would change a token. Its error quotes no line, since one may hold a key.
func parseEnvFile(content []byte) (map[string]string, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(walk.Decode(content))) + "\n"
	settings := map[string]string{}
	for line := 1; text != ""; {
		match := envLine.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("line %d is not KEY=VALUE, or has a quote that is not closed", line)
		}
		switch key, quoted, bare := match[1], match[2], match[3]; {
		case quoted != "":
			settings[key] = quoted[1 : len(quoted)-1]
		case key != "":
			settings[key] = bare
		}
		text, line = text[len(match[0]):], line+strings.Count(match[0], "\n")
	}
	return settings, nil
}

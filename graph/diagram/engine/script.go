package engine

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/quickjs"
)

// ErrMissing is the error of a build that has no engine.
var ErrMissing = errors.New("this build of trailmark has no Mermaid engine; run `trailmark setup` once to get it (5 MB, through npm)")

var (
	//go:embed all:bundle
	embedded embed.FS
	//go:embed mermaid.lock
	lockFile []byte
)

const scriptName = "mermaid.min.js"

// pin names one release of Mermaid.
type pin struct {
	Package   string `json:"package"`
	Version   string `json:"version"`
	Integrity string `json:"integrity"` // of the npm tarball
	Script    string `json:"script_sha256"`
}

func pinned() pin {
	var p pin
	if err := json.Unmarshal(lockFile, &p); err != nil {
		panic(err)
	}
	return p
}

func (p pin) matches(script []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(script)) == p.Script }

// Version returns the version of Mermaid that the engine runs.
func Version() string { return pinned().Version }

// CacheDir returns the folder in which Script looks when nothing is embedded.
func CacheDir() (string, error) {
	user, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for the Mermaid engine: %w", err)
	}
	return filepath.Join(user, "trailmark", "mermaid", Version()), nil
}

// Embedded reports whether the build holds the engine.
func Embedded() bool { return embeddedScript() != nil }

func embeddedScript() []byte {
	if script, err := embedded.ReadFile("bundle/" + scriptName); err == nil && pinned().matches(script) {
		return script
	}
	return nil
}

// Script returns the pinned Mermaid, from the build or the cache. Any other content counts as missing.
func Script() ([]byte, error) {
	if script := embeddedScript(); script != nil {
		return script, nil
	}
	if dir, err := CacheDir(); err == nil {
		if script := pinned().scriptIn(dir); script != nil {
			return script, nil
		}
	}
	return nil, ErrMissing
}

func (p pin) scriptIn(dir string) []byte {
	if script, err := os.ReadFile(filepath.Join(dir, scriptName)); err == nil && p.matches(script) {
		return script
	}
	return nil
}

// compiled returns the bytecode of script, which loads ten times sooner than its text.
// The cache holds one entry: a seal, then the bytecode. QuickJS trusts bytecode blindly,
// so the seal covers it as well as what it was made from and by.
func compiled(vm *quickjs.VM, script []byte) ([]byte, error) {
	dir, err := CacheDir()
	if err != nil || !pinned().matches(script) {
		return vm.Compile(string(script), quickjs.EvalGlobal)
	}
	seal := func(bytecode []byte) []byte {
		hash := sha256.New()
		hash.Write([]byte(pinned().Script + quickjs.Version()))
		hash.Write(bytecode)
		return hash.Sum(nil)
	}
	path := filepath.Join(dir, "bytecode")
	if kept, _ := os.ReadFile(path); len(kept) > sha256.Size && bytes.Equal(kept[:sha256.Size], seal(kept[sha256.Size:])) {
		return kept[sha256.Size:], nil
	}
	bytecode, err := vm.Compile(string(script), quickjs.EvalGlobal)
	if err == nil {
		_ = writeWhole(path, append(seal(bytecode), bytecode...)) // without it the next start is only slower
	}
	return bytecode, err
}

// writeWhole writes aside and renames, so that no other process reads half a file.
func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	aside, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.Write(content)
	if err = errors.Join(err, aside.Chmod(0o644), aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}

// Package journal keeps the record of each Mermaid repair on disk: a read-only original
// and a working copy until they are cleaned up, and a log that outlives them.
//
// Only the newest records are kept, and none for long. Processes may share a folder,
// since each record has files of its own. Only the user can read them.
package journal

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The bounds of a journal.
const (
	MaxRecords = 200
	MaxAge     = 7 * 24 * time.Hour
	MaxEntries = 1000      // in one listing
	maxCopy    = 200 << 10 // bytes; Mermaid's longest text fits
	maxMessage = 500       // characters
)

const logSuffix = ".log"

// Journal is a folder of records. It is made when first written.
type Journal struct{ Dir string }

// ID names a record: the time in milliseconds, a hyphen, and twelve letters or digits.
type ID string

// NewID returns an id for a record made now.
func NewID() ID {
	var random [6]byte
	rand.Read(random[:])
	return ID(fmt.Sprintf("%d-%x", time.Now().UnixMilli(), random))
}

// ParseID refuses any text that is not an id, so that an ID is safe in a path.
func ParseID(text string) (ID, error) {
	stamp, random, _ := strings.Cut(text, "-")
	if len(stamp) != 13 || len(random) != 12 || strings.Trim(stamp, "0123456789") != "" || strings.Trim(random, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return "", fmt.Errorf("%.60q is not a request id; pass the requestId of a fix, such as 1718360000000-abc123def456", text)
	}
	return ID(text), nil
}

func (id ID) expired() bool {
	stamp, _ := strconv.ParseInt(string(id[:13]), 10, 64) // an ID starts with digits
	return time.Since(time.UnixMilli(stamp)) > MaxAge
}

// Entry is one step of a repair.
type Entry struct {
	Timestamp int64  `json:"timestamp"` // milliseconds
	Level     string `json:"level"`     // info, warn or error
	Category  string `json:"category"`
	RequestID ID     `json:"requestId"`
	Message   string `json:"message"`
}

func (j Journal) path(id ID, name string) string { return filepath.Join(j.Dir, string(id), name) }
func (j Journal) logPath(id ID) string           { return filepath.Join(j.Dir, string(id)+logSuffix) }

// Begin starts a record, and drops those that are too old or too many.
func (j Journal) Begin(id ID, code string) error {
	ids, err := j.ids()
	if err != nil {
		return err
	}
	for i, old := range ids {
		if old.expired() || i <= len(ids)-MaxRecords {
			_, _ = os.RemoveAll(j.path(old, "")), os.Remove(j.logPath(old)) // what is left goes next time
		}
	}
	if err := os.MkdirAll(j.path(id, ""), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(j.path(id, "original.mmd"), bounded(code), 0o400); err != nil {
		return err
	}
	return errors.Join(j.Log(id, "info", "file", "Original file created"), j.Update(id, code), j.Log(id, "info", "file", "Working copy created"))
}

func bounded(code string) []byte { return []byte(code[:min(len(code), maxCopy)]) }

// Update replaces the working copy.
func (j Journal) Update(id ID, code string) error {
	return os.WriteFile(j.path(id, "working.mmd"), bounded(code), 0o600)
}

// Log adds an entry to a record.
func (j Journal) Log(id ID, level, category, message string) error {
	file, err := os.OpenFile(j.logPath(id), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	entry := Entry{time.Now().UnixMilli(), level, category, id, fmt.Sprintf("%.*s", maxMessage, message)}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}

// Cleanup removes a record's copies. There need be none.
func (j Journal) Cleanup(id ID) error {
	if _, err := os.Stat(j.path(id, "")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.RemoveAll(j.path(id, "")); err != nil {
		return err
	}
	return j.Log(id, "info", "file", "Cleanup completed")
}

// Entries returns the log of one record, oldest first. It is empty if there is no such record.
func (j Journal) Entries(id ID) ([]Entry, error) {
	entries := []Entry{}
	data, err := os.ReadFile(j.logPath(id))
	if errors.Is(err, fs.ErrNotExist) || id.expired() {
		return entries, nil
	}
	for line := range bytes.Lines(data) {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil { // the last line may be half written
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Recent returns the newest entries of all records, oldest first.
func (j Journal) Recent() ([]Entry, error) {
	all := []Entry{}
	ids, err := j.ids()
	for i := len(ids) - 1; i >= 0 && err == nil && len(all) < MaxEntries; i-- {
		var entries []Entry
		entries, err = j.Entries(ids[i])
		all = append(entries, all...)
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return int(a.Timestamp - b.Timestamp) })
	return all[max(0, len(all)-MaxEntries):], err
}

// ids returns the records, oldest first.
func (j Journal) ids() ([]ID, error) {
	files, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []ID
	for _, file := range files {
		if id, err := ParseID(strings.TrimSuffix(file.Name(), logSuffix)); err == nil {
			ids = append(ids, id)
		}
	}
	return slices.Compact(ids), err
}

package tool

import (
	"time"

	"github.com/trailmark-mcp/trailmark/session"
)

// Origin is how a structured answer names its repository.
type Origin struct {
	RepoPath string `json:"repo_path"`
	RepoURL  string `json:"repo_url,omitempty"`
	Ref      string `json:"ref,omitempty"`
	Snapshot string `json:"snapshot,omitempty"`
}

// OriginOf names the repository of a session.
func OriginOf(info session.Info) Origin { return Origin{info.Root, info.URL, info.Ref, info.Snapshot} }

// Label is how a text answer names its repository.
func Label(info session.Info) string {
	switch {
	case info.URL != "":
		return info.URL + " at " + info.Ref
	case info.Ref != "":
		return info.Root + " at " + info.Ref
	case info.Snapshot != "":
		return info.Root + " at snapshot " + info.Snapshot
	}
	return info.Root
}

// Session is the structured form of a session.
type Session struct {
	SessionID string `json:"session_id"`
	Origin
	Language             string    `json:"language"`
	LastScanAt           time.Time `json:"last_scan_at,omitzero"`
	PreanalysisRan       bool      `json:"preanalysis_ran"`
	AppliedAugmentations []string  `json:"applied_augmentations"`
	LastSnapshotPath     string    `json:"last_snapshot_path"`
	SnapshotPending      bool      `json:"snapshot_pending,omitempty"`
	Scanning             bool      `json:"scanning,omitempty"`
	Frozen               bool      `json:"frozen,omitempty"`
	Commit               string    `json:"commit,omitempty"`
	Unverified           bool      `json:"unverified,omitempty"`
}

// SessionOf describes a session.
func SessionOf(info session.Info) Session {
	return Session{
		SessionID: info.ID, Origin: OriginOf(info), Language: info.Language,
		LastScanAt:     info.LastScanAt.UTC().Truncate(time.Millisecond),
		PreanalysisRan: info.PreanalysisRan, AppliedAugmentations: append([]string{}, info.Augmentations...),
		LastSnapshotPath: info.LastSnapshotPath, SnapshotPending: info.SnapshotPending,
		Scanning: info.Scanning, Frozen: info.Frozen, Commit: info.Commit, Unverified: info.Unverified,
	}
}

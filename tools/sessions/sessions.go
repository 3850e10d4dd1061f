package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// sessionText names a session and says what it follows.
func sessionText(info session.Info) string {
	mode := "follows edits"
	switch {
	case info.Scanning:
		mode = "still scanning"
	case info.Unverified:
		mode = "frozen, unverified"
	case info.Commit != "":
		mode = "frozen at commit " + info.Commit
	case info.Frozen:
		mode = "frozen"
	}
	return fmt.Sprintf("session %s (%s, language %s)", info.ID, mode, info.Language)
}

type openArgs struct {
	RepoPath       string `json:"repo_path" required:"true" doc:"Absolute root folder, or GitHub URL"`
	Language       string `json:"language" default:"auto" doc:"Or keys such as go,python"`
	Rescan         bool   `json:"rescan" doc:"Ignore caches; not needed after edits"`
	RunPreanalysis bool   `json:"run_preanalysis" default:"true" help:"false leaves pre-analysis out of the snapshot and of answers, until run_preanalysis is called."`
	Ref            string `json:"ref" doc:"Freeze this git revision"`
	Snapshot       string `json:"snapshot" doc:"Freeze this snapshot timestamp"`
	Force          bool   `json:"force" doc:"Allow the home folder"`
}

var openRepository = tool.Define(tool.Spec{
	Name: "open_repository", Set: tool.Sessions, OpenWorld: true,
	Doc: "Call first. Builds a repository's call graph in a new session, which becomes the default and follows edits.",
	Returns: "The session, `summary`, `loaded_from_snapshot`, `refreshed_files` (the first 20) and `refreshed_file_count`. " +
		"`snapshot_pending` while `last_snapshot_path` is being written. If the scan outlasts the call: the session, with `scanning`.",
}, func(ctx context.Context, c tool.Caller, in openArgs) (tool.Answer, error) {
	if in.Language == "auto" && c.Language != "" {
		in.Language = c.Language
	}
	s, err := c.Registry.Open(ctx, c.Client, session.Options{
		Path: in.RepoPath, Language: in.Language, Ref: in.Ref, Snapshot: in.Snapshot, Rescan: in.Rescan, Force: in.Force, GitHub: c.GitHub,
		SkipPreanalysis: !in.RunPreanalysis,
	})
	var q *query.Query
	if err == nil {
		q, err = query.Of(ctx, s, "")
	}
	if scanning, ok := errors.AsType[*session.ScanningError](err); ok && s != nil {
		info := s.Info()
		info.Scanning = true
		warnings := []string{scanning.Error() + ". Do not open it again: graph_summary, like any query, waits for this scan."}
		return tool.Answer{Text: tool.Heading(info, "opened "+sessionText(info), warnings), Structured: tool.Merge(tool.Encode(tool.SessionOf(info)), tool.Field("warnings", warnings))}, nil
	}
	if err != nil {
		return tool.Answer{}, err
	}
	return opened(q), nil
})

func opened(q *query.Query) tool.Answer {
	const listedFiles, listedNotices = 20, 5
	info, s := q.Info, fitSummary(q.Graph.Summary(), 500)
	for _, notice := range info.Notices[:min(len(info.Notices), listedNotices)] {
		q.Warn("%s", notice)
	}
	text := tool.Heading(info, "opened "+sessionText(info), q.Warnings)
	if info.URL != "" {
		text += "Its files are in " + prose.OneLine(info.Root) + "\n"
	}
	switch {
	case info.LoadedFromSnapshot && len(info.RefreshedFiles) > 0:
		text += fmt.Sprintf("Loaded from a snapshot, and refreshed %s: %s\n",
			prose.Count(len(info.RefreshedFiles), "file"), prose.OneLine(prose.FirstFew(info.RefreshedFiles, listedFiles)))
	case info.LoadedFromSnapshot:
		text += "Loaded from a snapshot; no file was refreshed.\n"
	}
	return tool.Answer{Text: text + s.text() + snapshotLine(info), Structured: tool.Encode(struct {
		tool.Session
		Warnings           []string `json:"warnings,omitempty"`
		LoadedFromSnapshot bool     `json:"loaded_from_snapshot"`
		RefreshedFiles     []string `json:"refreshed_files"`
		RefreshedFileCount int      `json:"refreshed_file_count"`
		Summary            summary  `json:"summary"`
	}{
		tool.SessionOf(info), q.Warnings, info.LoadedFromSnapshot,
		append([]string{}, info.RefreshedFiles[:min(len(info.RefreshedFiles), listedFiles)]...), len(info.RefreshedFiles), s,
	})}
}

func snapshotLine(info session.Info) string {
	text := fmt.Sprintf("%-14s%s\n", "Snapshot", cmp.Or(info.LastSnapshotPath, "none"))
	if info.SnapshotPending {
		text += fmt.Sprintf("%-14s%s\n", "", "(being written)")
	}
	if len(info.Augmentations) > 0 {
		text += fmt.Sprintf("%-14s%s\n", "Imports", prose.OneLine(prose.FirstFew(info.Augmentations, 10)))
	}
	if !info.PreanalysisRan {
		text += fmt.Sprintf("%-14s%s\n", "Pre-analysis", "skipped")
	}
	return text
}

var currentRepository = tool.Define(tool.Spec{
	Name: "current_repository", Set: tool.Sessions, ReadOnly: true,
	Doc:     "Show the default session and list the open ones.",
	Returns: "The session, `open_sessions` (the newest 30) and `open_session_count`.",
}, func(_ context.Context, c tool.Caller, in query.InSession) (tool.Answer, error) {
	const listedSessions = 30
	s, err := c.Registry.Get(c.Client, in.SessionID)
	if err != nil {
		return tool.Answer{}, err
	}
	info, all := s.Info(), c.Registry.Sessions(c.Client)
	faults := info.SnapshotFaults
	if info.LastSnapshotPath == "" {
		faults = slices.Concat(info.Notices, faults)
	}
	text := tool.Heading(info, sessionText(info), faults)
	if !info.Scanning {
		text += fmt.Sprintf("%-14s%s\n", "Scanned", info.LastScanAt.UTC().Format(time.RFC3339)) + snapshotLine(info)
	}
	if c.Client == session.Stateless {
		all = []*session.Session{s}
		text += "A request with no MCP session has no default, and sees only the session that it names:\n"
	} else {
		text += prose.Count(len(all), "open session") + ", the default first:\n"
	}
	type entry struct {
		SessionID string `json:"session_id"`
		tool.Origin
		Default bool `json:"default,omitempty"`
	}
	var entries []entry
	for i, other := range all[:min(len(all), listedSessions)] {
		otherInfo := other.Info()
		entries = append(entries, entry{otherInfo.ID, tool.OriginOf(otherInfo), i == 0 && c.Client != session.Stateless})
		text += otherInfo.ID + " " + prose.OneLine(tool.Label(otherInfo)) + "\n"
	}
	described := tool.Encode(struct {
		tool.Session
		Warnings []string `json:"warnings,omitempty"`
	}{tool.SessionOf(info), faults})
	return tool.Answer{Text: text, Structured: tool.Merge(described, tool.Field("open_session_count", len(all)), tool.Field("open_sessions", entries))}, nil
})

var closeRepository = tool.Define(tool.Spec{
	Name: "close_repository", Set: tool.Sessions,
	Doc:     "Close a session. The newest remaining one is the default.",
	Returns: "`closed`, `session_id`, `repo_path`, and `default_session_id` if one remains. `closed` is false if no session matched.",
}, func(_ context.Context, c tool.Caller, in query.InSession) (tool.Answer, error) {
	info, closed := c.Registry.Close(c.Client, in.SessionID)
	result := struct {
		Closed           bool   `json:"closed"`
		SessionID        string `json:"session_id"`
		RepoPath         string `json:"repo_path"`
		DefaultSessionID string `json:"default_session_id,omitempty"`
		DefaultRepoPath  string `json:"default_repo_path,omitempty"`
	}{Closed: closed, SessionID: cmp.Or(info.ID, prose.Clip(in.SessionID, prose.MaxEcho)), RepoPath: info.Root}
	text, next := "Nothing was closed: no open session matches.\n", "No session is open.\n"
	if c.Client == session.Stateless {
		next = "A request with no MCP session has no default: pass session_id.\n"
	}
	if closed {
		text = tool.Heading(info, "closed session "+info.ID, nil)
	}
	if s, err := c.Registry.Get(c.Client, ""); err == nil {
		result.DefaultSessionID, result.DefaultRepoPath = s.ID(), s.Root()
		next = fmt.Sprintf("The default is session %s, of %s.\n", s.ID(), tool.Label(s.Info()))
	}
	return tool.Answer{Text: text + next, Structured: tool.Encode(result)}, nil
})

var saveSnapshot = tool.Define(tool.Spec{
	Name: "save_snapshot", Set: tool.Sessions,
	Doc:     "Save the graph, for open_repository's snapshot.",
	Returns: "`snapshot_dir`, `snapshot` (its timestamp) and `metadata`.",
}, func(ctx context.Context, c tool.Caller, in query.InSession) (tool.Answer, error) {
	s, err := c.Registry.Get(c.Client, in.SessionID)
	if err != nil {
		return tool.Answer{}, err
	}
	dir, metadata, err := s.SaveSnapshot(ctx)
	if err != nil {
		return tool.Answer{}, err
	}
	stamp := filepath.Base(dir)
	arguments := "snapshot=" + stamp
	if s.Info().URL != "" {
		arguments += " and repo_path=" + prose.OneLine(s.Root())
	}
	return tool.Answer{
		Text:       tool.Heading(s.Info(), "saved "+dir, nil) + "To reopen it, pass " + arguments + " to open_repository.\n",
		Structured: tool.Merge(tool.Field("repo_path", s.Root()), tool.Field("snapshot_dir", dir), tool.Field("snapshot", stamp), tool.Field("metadata", metadata)),
	}, nil
})

// Package session keeps the repositories that clients have open.
//
// A live session follows its work tree: Session.State reflects every edit saved
// before the call. A frozen one holds a git revision or a snapshot. Live sessions
// of one root and language share their graph, facts and file watcher. Nothing runs
// between calls, except a scan whose caller stopped waiting, the writing of snapshots and
// caches, and what readies a watched folder for its next edit.
//
// Calls that may scan treat their context alike. Cancelling it stops the scan. If
// its deadline passes the scan goes on, and the call returns a *ScanningError.
// Everything here is safe for concurrent use.
package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/trailmark-mcp/trailmark/session/source"
)

// Errors that callers test for. Each is wrapped in a message that says what to do.
var (
	ErrNoSession      = errors.New("no repository is open")
	ErrUnknownSession = errors.New("unknown session")
	ErrOutsideRoots   = errors.New("outside the allowed roots")
	ErrTooBroad       = errors.New("too broad to scan")
	ErrSourceChanged  = errors.New("no longer holds the text that the graph was built from")
)

// Config is what holds for every session of a Registry. The zero value is usable.
type Config struct {
	Version  string   // of trailmark, for snapshots
	Roots    []string // if any, the folders outside which nothing may be opened
	StateDir string   // holds snapshots, in place of each repository's .trailmark
	CacheDir string   // default: trailmark in the user's cache folder
	DataDir  string   // holds notes; default: trailmark in the user's data folder
	// Watch uses file events, where the system has reliable ones, to spare each
	// question a walk of the tree. Servers set it; it does not change any answer.
	Watch bool
	// LeaveNoTrace keeps opening from writing anything into a repository. It neither loads nor writes a snapshot.
	LeaveNoTrace bool
	// AllowSecretFiles lets tools read version-control folders and credential files.
	AllowSecretFiles bool
	// Report, if set, is told what goes wrong with a snapshot after Open has returned.
	Report func(notice string)
}

// Client tells apart those who share a Registry. Each has its own default session.
type Client string

// Stateless is the client of every request that does not say whose it is. So it has no
// default, and its sessions are reached only by their ids.
const Stateless Client = "\x00stateless"

// Options say what to open.
type Options struct {
	Path     string // the root folder, or the URL of a repository on GitHub
	Language string // "auto" (or empty), a key, or a comma list of keys
	Ref      string // freeze this git revision
	Snapshot string // freeze the snapshot with this timestamp
	Rescan   bool   // ignore snapshots and cached facts, and write a new snapshot
	Save     bool   // return with a whole snapshot that is up to date
	Force    bool   // allow the home folder, or one that holds it

	SkipPreanalysis bool   // leave it out of answers and snapshots, until Session.Preanalyse
	Like            *State // for Analyze: a state whose files, where they are the same, need not be parsed again

	GitHub func() (*source.GitHub, error) // gives the client for a Path that is a URL
	remote *remote
}

// Registry holds the open sessions.
type Registry struct {
	config Config
	bounds bounds

	released atomic.Int64

	mu         sync.Mutex
	sessions   []*Session // oldest first
	workspaces map[workspaceKey]*workspace
	joiners    []*joiner
	closing    []chan struct{} // one for each removed session whose work has yet to end
}

// NewRegistry returns an empty registry. It only checks that the roots exist.
func NewRegistry(config Config) (*Registry, error) {
	bounds, err := newBounds(config.Roots)
	if err != nil {
		return nil, err
	}
	return &Registry{config: config, bounds: bounds, workspaces: map[workspaceKey]*workspace{}}, nil
}

// Open starts a new session, makes it the client's default, and waits for its graph.
// Unless options say Save, it does not wait for a snapshot: see Session.AwaitSnapshot.
// With a *ScanningError it also returns the session, which stays open. After any
// other error there is no session.
func (r *Registry) Open(ctx context.Context, client Client, options Options) (*Session, error) {
	key, err := r.check(options)
	if isRemote(options.Path) {
		key, err = r.locate(ctx, &options)
	}
	if err != nil {
		return nil, err
	}
	s := &Session{id: uuid.NewString(), client: client, registry: r, options: options}
	s.preanalysis.Store(!options.SkipPreanalysis)
	r.mu.Lock()
	s.workspace = r.acquire(key, options)
	s.start()
	r.sessions = append(r.sessions, s)
	r.mu.Unlock()

	err = s.awaitOpen(ctx)
	if _, scanning := errors.AsType[*ScanningError](err); err != nil && !scanning {
		r.remove(s)
		return nil, err
	}
	return s, err
}

// Analyze builds the graph of a folder or revision from source, outside any session.
// It writes nothing, not even to the cache, and its scan ends with ctx in every case.
func (r *Registry) Analyze(ctx context.Context, options Options) (*State, error) {
	if options.Snapshot != "" {
		return nil, fmt.Errorf("snapshot %q cannot be analysed from source; open it instead", options.Snapshot)
	}
	key, err := r.check(options)
	if err != nil {
		return nil, err
	}
	return r.analyze(ctx, key, options.Ref, options.Like)
}

// Get returns the session with an id or, given none, the client's newest.
func (r *Registry) Get(client Client, id string) (*Session, error) {
	if client == Stateless && id == "" {
		return nil, fmt.Errorf("%w by default, since this request belongs to no MCP session; pass the session_id that open_repository returned", ErrNoSession)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range slices.Backward(r.sessions) {
		if s.id == id || id == "" && s.client == client {
			return s, nil
		}
	}
	if id == "" {
		return nil, fmt.Errorf("%w; call open_repository with the repository's path", ErrNoSession)
	}
	return nil, unknownSession(id)
}

func unknownSession(id string) error {
	return fmt.Errorf("%w %q; call current_repository to list the open ones, or open_repository to start one", ErrUnknownSession, id)
}

// Sessions returns a client's sessions, newest first.
func (r *Registry) Sessions(client Client) []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	var own []*Session
	for _, s := range slices.Backward(r.sessions) {
		if s.client == client && client != Stateless {
			own = append(own, s)
		}
	}
	return own
}

// Close ends the session that Get would return, and any scan that only it needs.
// It reports false if there is none. The client's next newest becomes its default.
// It returns within closeLimit: work that cannot be stopped, such as the writing of a
// snapshot, then ends in the background.
func (r *Registry) Close(client Client, id string) (Info, bool) {
	s, err := r.Get(client, id)
	if err != nil || !r.remove(s) {
		return Info{}, false
	}
	return s.Info(), true
}

// CloseClient ends every session of a client that has gone.
func (r *Registry) CloseClient(client Client) {
	var closing sync.WaitGroup
	for _, s := range r.Sessions(client) {
		closing.Go(func() { r.remove(s) })
	}
	closing.Wait()
}

// Shutdown ends every session, and waits for workers, snapshots and cache writes. Call it
// before the process exits.
func (r *Registry) Shutdown() {
	sessions := r.all()
	for _, s := range sessions {
		s.cancel()
	}
	for _, s := range sessions {
		r.remove(s)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.closing) > 0 {
		ended := r.closing[0]
		r.mu.Unlock()
		<-ended
		r.mu.Lock()
	}
}

// closeLimit is how long closing a session waits for its work to end.
const closeLimit = time.Second

// remove closes s, and reports whether it was open.
func (r *Registry) remove(s *Session) bool {
	r.mu.Lock()
	i := slices.Index(r.sessions, s)
	if i < 0 {
		r.mu.Unlock()
		return false
	}
	ended := make(chan struct{})
	r.closing = append(r.closing, ended)
	r.sessions = slices.Delete(r.sessions, i, i+1)
	w := s.workspace
	w.users--
	unused := w.users == 0
	if unused && r.workspaces[w.workspaceKey] == w {
		delete(r.workspaces, w.workspaceKey)
	}
	r.mu.Unlock()

	s.cancel()
	r.unjoin(s, true)
	if unused {
		w.cancel()
	}
	go func() {
		<-s.opened
		r.CloseClient(s.revisionOwner())
		if unused {
			w.close()
		}
		r.released.Add(1)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.closing = slices.DeleteFunc(r.closing, func(other chan struct{}) bool { return other == ended })
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(closeLimit):
	}
	return true
}

// acquire returns the workspace for a new session. The caller holds r.mu.
func (r *Registry) acquire(key workspaceKey, options Options) *workspace {
	w, config, frozen, bounds := r.workspaces[key], r.config, options.frozen(), r.bounds
	if options.remote != nil {
		bounds = []string{key.root} // the cache may lie in some other work tree
	}
	if config.Watch = config.Watch && !frozen; w == nil || frozen {
		w = newWorkspace(key, config, bounds)
	}
	if !frozen {
		r.workspaces[key] = w
	}
	w.users++
	return w
}

// relative returns the latest state of some live session of a root, or nil. A scan
// of that root takes from it the facts of the files that are the same.
func (r *Registry) relative(root string) *State {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, w := range r.workspaces {
		if state := w.current.Load(); key.root == root && state != nil {
			return state
		}
	}
	return nil
}

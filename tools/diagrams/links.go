package diagrams

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// linker returns what makes the address of a line of a file, or nil if no links are wanted. A prefix
// is that of the asked repository, so the files of others get a link only in an editor.
func linker(q *query.Query, prefix string) (func(file string, line uint32) string, error) {
	const editor, longest = "vscode", 500
	if prefix = strings.TrimSpace(prefix); prefix == "" {
		return nil, nil
	}
	address, err := url.Parse(prefix)
	if err != nil || len(prefix) > longest || address.User != nil || address.Scheme != "" && address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("links cannot be %q; pass vscode, or a prefix with no password, such as https://github.com/OWNER/REPO/blob/main/", prose.Clip(prefix, prose.MaxEcho))
	}
	inEditor := prefix == editor
	if prefix = escapeAddress(prefix, "/:?#=&%@+,"); !strings.ContainsAny(prefix[len(prefix)-1:], "/=#?:") {
		prefix += "/"
	}
	return func(file string, line uint32) string {
		root := q.Info.Root
		for i, m := range q.Members() {
			if own, is := strings.CutPrefix(file, m.Prefix()); is && i > 0 {
				if root, file = m.Root(), own; !inEditor {
					return ""
				}
				break
			}
		}
		link, mark := prefix+escapeAddress(strings.TrimPrefix(file, "./"), "/"), "#L"
		if inEditor {
			link, mark = "vscode://file/"+escapeAddress(strings.TrimPrefix(filepath.ToSlash(filepath.Join(root, file)), "/"), "/:"), ":"
		}
		if line > 0 {
			link += fmt.Sprint(mark, line)
		}
		return link
	}, nil
}

// escapeAddress percent-encodes all but letters, digits and some marks, so that no format reads anything in it.
func escapeAddress(text, marks string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._"+marks, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

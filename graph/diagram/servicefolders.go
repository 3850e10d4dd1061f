package diagram

import (
	"path"
	"slices"
	"strings"
)

// Repository is one of those that a graph joins.
type Repository struct {
	Name   string
	Prefix string // of its paths; the first has none
}

// manifests are the files that say how the code beside them is built or shipped.
var manifests = []string{
	"Dockerfile", "go.mod", "package.json", "pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt",
	"composer.json", "Gemfile", "Package.swift",
}

// usualContainers are the top folders that hold services, even if one manifest builds them all.
var usualContainers = []string{"apps/", "services/", "packages/", "cmd/", "libs/"}

// serviceNames tells which service a file belongs to.
type serviceNames struct {
	repositories []Repository
	containers   map[string]bool // the folders whose subfolders are services
}

// newServiceNames takes a folder for a container if several of its subfolders have both a manifest among some paths and one
// of the files that serve or ask something; or if it only leads to such a folder.
func newServiceNames(repositories []Repository, paths, active []string) serviceNames {
	n, built, isActive, parts := serviceNames{repositories, map[string]bool{}}, map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, file := range active {
		for folder := folderOf(file); folder != "" && !isActive[folder]; folder = parentOf(folder) {
			isActive[folder] = true
		}
	}
	for _, file := range paths {
		if folder := folderOf(file); isActive[folder] && !built[folder] && (slices.Contains(manifests, path.Base(file)) || path.Ext(file) == ".csproj") {
			built[folder] = true
			parts[parentOf(folder)]++
		}
	}
	for _, folder := range usualContainers {
		n.containers[folder] = true
	}
	for folder, count := range parts {
		for above := folder; count > 1 && above != "" && (above == folder && parentOf(folder) == "" || !built[above]); above = parentOf(above) {
			n.containers[above] = true
		}
	}
	return n
}

func parentOf(folder string) string { return folderOf(strings.TrimSuffix(folder, "/")) }

// areFolders reports whether only one repository is open, so that its folders stand for services.
func (n serviceNames) areFolders() bool { return len(n.repositories) < 2 }

func (n serviceNames) of(file string) string {
	if !n.areFolders() {
		for _, r := range n.repositories[1:] {
			if strings.HasPrefix(file, r.Prefix) {
				return r.Name
			}
		}
		return n.repositories[0].Name
	}
	folder := ""
	for folder == "" || n.containers[folder] {
		inner, _, isDeeper := strings.Cut(file[len(folder):], "/")
		if !isDeeper {
			break
		}
		folder += inner + "/"
	}
	if folder == "" {
		return "./"
	}
	return folder
}

// folderOf returns the start of a service's paths.
func (n serviceNames) folderOf(service string) string {
	if at := slices.IndexFunc(n.repositories, func(r Repository) bool { return r.Name == service }); at > 0 {
		return n.repositories[at].Prefix
	} else if !n.areFolders() {
		return "./"
	}
	return service
}

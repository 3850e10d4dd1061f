// Package secret knows what must not be shown: files that hold credentials, and the user's own tokens.
//
// A file is judged by its name, in any letter case, and some also by their
// text. A password in ordinary source or configuration is not found. Callers resolve
// symbolic links, and ask about both the link and its target.
package secret

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Flag is the command-line flag that lifts the refusal.
const Flag = "allow-secret-files"

// ErrRefused is wrapped by the error for a secret file or folder.
var ErrRefused = errors.New("version-control folders and credential files are refused, unless trailmark is started with --" + Flag)

// Refuse returns the error for a secret file or folder.
func Refuse(name string) error { return fmt.Errorf("%q may hold secrets: %w", name, ErrRefused) }

// patterns are names in lower case, with * for any text, split at slashes. They match the end of a path.
type patterns [][]string

func newPatterns(list string) (all patterns) {
	for pattern := range strings.FieldsSeq(list) {
		all = append(all, strings.Split(pattern, "/"))
	}
	return all
}

func (all patterns) match(parts []string) bool {
	return slices.ContainsFunc(all, func(pattern []string) bool {
		return len(pattern) <= len(parts) && slices.EqualFunc(pattern, parts[len(parts)-len(pattern):], func(want, part string) bool {
			if head, _, _ := strings.Cut(want, "*"); !strings.HasPrefix(part, head) || !strings.HasSuffix(part, want[strings.LastIndexByte(want, '*')+1:]) {
				return false // as nearly always, and much faster
			}
			matched, _ := path.Match(want, part) // the patterns are ours
			return matched
		})
	})
}

const stage = `(local|dev|development|test|testing|ci|docker|stage|staging|prod|production)`

var (
	// All that lies within one of these is secret: history, remotes with passwords, and keys.
	folders = newPatterns(`
		.git .hg .svn .bzr .jj .sl .pijul _darcs
		.ssh .gnupg .password-store .secrets .envs .aws/sso .aws/cli .config/gcloud`)

	// The folder .env is often a Python environment, so only its own files count.
	envFiles = newPatterns(`.env .env.* .env-* .env_* *.env *.env.local *.env.prod *.env.production .env/* .envrc .envrc.* .flaskenv .dev.vars .dev.vars.*`)

	// envTemplate matches the name of an env file that is made to be shared. ".env.example.com" is not.
	envTemplate = regexp.MustCompile(`(^|[._-])(defaults|schema|(examples?|sample|template|tmpl|tpl|dist)([._-]` + stage + `)*)(\.env)?$|\.d\.ts$`)

	// keyFile matches the names that people give to SSH keys, which have no extension: id_rsa_work, deploy_key.
	keyFile = regexp.MustCompile(`^(id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?|[^.]*_(rsa|ed25519)|([^.]*[_-])?(deploy|ssh|private)[_-]?key)$`)

	// certificates are named as public. A key that one holds all the same is known by its text.
	certificates = newPatterns(`cert.pem certificate.pem chain.pem fullchain.pem ca.pem cacert.pem ca-cert.pem ca-bundle.pem *.crt.pem *.pub.pem public.pem pubkey.pem`)

	credentialFiles = newPatterns(`
		ssh_host_*_key secring.gpg
		*.pem *.key *.p8 *.pk8 *.pkcs8 *.p12 *.pkcs12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx

		.netrc _netrc .authinfo .git-credentials .gitconfig .hgrc .cvspass cvs/root .fslckout _fossil_ .htpasswd
		.npmrc .yarnrc .yarnrc.yml .pypirc .cargo/credentials.toml .m2/settings.xml composer/auth.json .composer/auth.json
		.npmrc.local .yarnrc.local .bundle/config .gradle/gradle.properties pip.conf pip.ini pypoetry/auth.toml
		.pgpass pgpass.conf .my.cnf .mylogin.cnf

		credentials credentials.json .credentials .credentials.json client_secret*.json application_default_credentials.json
		.aws/config .azure/*token* .s3cfg .boto .dockercfg .docker/config.json .kube/config kubeconfig *.kubeconfig gh/hosts.yml
		.vault-token .terraformrc terraform.rc credentials.tfrc.json *.tfstate *.tfvars *.tfvars.json
		rclone.conf .rclone.conf .vault_pass .vault_pass.txt .vault-pass .vault_password .vault-password vault_pass.txt
		secrets.json secrets.yaml secrets.yml secrets.toml .secrets.json .secrets.yaml .secrets.yml .secrets.toml`)
)

// split returns the parts of a path as file systems compare them: some fold case, and
// Windows drops trailing dots and spaces, and reads NAME::$DATA as NAME.
func split(name string) []string {
	parts := strings.FieldsFunc(strings.ToLower(strings.ToUpper(name)), func(r rune) bool { return r == '/' || r == '\\' })
	for i, part := range parts {
		part, _, _ = strings.Cut(part, ":")
		parts[i] = strings.TrimRight(part, ". ")
	}
	return parts
}

// IsFolder reports whether a clean path is a secret folder, or lies within one.
func IsFolder(name string) bool { return inFolder(split(name)) }

func inFolder(parts []string) bool {
	for end := range parts {
		if folders.match(parts[:end+1]) {
			return true
		}
	}
	return false
}

// IsFile reports whether a clean path names a credential file, a backup of one, or a file in a secret folder.
func IsFile(name string) bool {
	parts := split(name)
	if len(parts) == 0 {
		return false
	}
	if inFolder(parts) {
		return true
	}
	last := &parts[len(parts)-1]
	*last = original(*last)
	return credentialFiles.match(parts) && !certificates.match(parts) || !strings.Contains(*last, ".") && keyFile.MatchString(*last) ||
		envFiles.match(parts) && !envTemplate.MatchString(*last)
}

// original returns the name of the file of which this one is an editor's or a user's copy.
func original(name string) string {
	switch name = strings.Trim(name, "#~"); path.Ext(name) {
	case ".bak", ".backup", ".old", ".orig", ".save", ".swp":
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(name, " copy")
}

// InGitStore reports whether an absolute path lies in git's own data under a name other
// than .git, as in a bare repository. It knows such a folder as git does, by its entries.
func InGitStore(name string) bool {
	for !IsGitStore(os.DirFS(name), ".") {
		if filepath.Dir(name) == name {
			return false
		}
		name = filepath.Dir(name)
	}
	return true
}

// IsGitStore reports whether a folder of a file system is the top of git's own data.
func IsGitStore(fsys fs.FS, folder string) bool {
	return !slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, func(entry string) bool {
		_, err := fs.Lstat(fsys, path.Join(folder, entry))
		return err != nil
	})
}

// KeyLength is how many characters of a file IsText needs.
const KeyLength = 32 << 10

var credentialText = regexp.MustCompile(`\A\s*(?:#.*\n\s*)*(?:` +
	`(?:(?:-----BEGIN |Bag Attributes)(?s:.*))?-+ ?BEGIN [A-Z0-9 ]*PRIVATE KEY` + // alone, or after certificates
	`|PuTTY-User-Key-File-` +
	`|AGE-SECRET-KEY-1` +
	`|\{(?s:.*)"private_key"\s*:\s*"-----BEGIN )`) // a service account

// credentialMarks spare nearly every text the pattern, which is slow. Whatever matches it holds one.
var credentialMarks = []string{"BEGIN ", "PuTTY-", "AGE-SECRET-"}

// composerLogins tells Composer's auth.json from translations and the like of that name.
var composerLogins = regexp.MustCompile(`"(http-basic|bearer|(github|gitlab|bitbucket)-oauth|(gitlab|forgejo)-token)"\s*:\s*\{`)

// IsText reports whether a file holds credentials, going by its text. Source or prose that quotes a key does not.
func IsText(name string, text []byte) bool {
	parts := split(name)
	if len(parts) > 0 {
		switch last := original(parts[len(parts)-1]); {
		case slices.Contains([]string{".pem", ".crt", ".cer"}, path.Ext(last)) && bytes.Contains(text, []byte("PRIVATE KEY")),
			last == "auth.json" && composerLogins.Match(text):
			return true
		}
	}
	text = text[:min(len(text), KeyLength)]
	return slices.ContainsFunc(credentialMarks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) }) && credentialText.Match(text)
}

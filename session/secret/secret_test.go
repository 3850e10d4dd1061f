package secret

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNamesOfSecretFiles(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.env a/.ENV .env.local .env.production.local .env-prod .env_test prod.env app.env.local .envrc .env.js .env/staging .envs/.local/.django
			.env.example.com .env.defaults.local example.com.env example.com.key .env~ #.env# .env.bak .netrc.old .env. .env::$DATA
			.git .git/config a/.GIT/HEAD /r/.git/modules/m/config .hg/hgrc .svn/wc.db CVS/Root a\.git\config .git./config .git/.env.example
			id_rsa keys/ID_ED25519 tls/server.key a.PEM a.p12 .ssh/id_x .ſſh/id_x .netrc _netrc web/.npmrc .pypirc .git-credentials
			.aws/credentials .docker/config.json .kube/config .config/gh/hosts.yml terraform.tfstate.backup
			id_rsa_work id_ed25519_sk github_rsa deploy_key ci-deploy-key privkey.pem .ssh/cert.pem a.pkcs12 .npmrc.local .bundle/config .gradle/gradle.properties
			pip.conf .hgrc rclone.conf .vault_pass .secrets.toml .streamlit/secrets.toml config/secrets.yml secrets.json prod.tfvars`,
		false: `. env.py env credentials.go credentials/tls.go key.go keys.py secrets.py config.json config config.env.ts environment.ts .environment.md
			.env.example .ENV.Sample .env.local.example .env.template .env.dist .env-example example.env app.sample.env .env.d.ts .envrc.example .npmrc.example
			.env/lib/site.py .gitignore .gitmodules .github/workflows/ci.yml git/config cvs/parse.go id_rsa.pub id_rsa.go a.crt .aws/task.json
			.env.example.local .env.example.production .env.dist.local .env.sample.prod.local id_rsa_work.pub id_rsa_test.go deploy_key.py gen_key
			cert.pem tls/fullchain.pem gradle.properties prod.tfvars.example locales/en/auth.json`,
	} {
		for name := range strings.FieldsSeq(names) {
			if IsFile(name) != want {
				t.Errorf("IsFile(%q) is not %v", name, want)
			}
		}
	}
	for name, want := range map[string]bool{".git": true, "a/.Git/hooks": true, "/home/u/.ssh": true, "grpc/credentials": false, ".github": false, ".": false} {
		if IsFolder(name) != want {
			t.Errorf("IsFolder(%q) is not %v", name, want)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	block := func(kind string) string {
		return "-----BEGIN " + kind + "-----\r\nmadeup\r\n-----END " + kind + "-----\r\n"
	}
	key := block("RSA PRIVATE KEY")
	for text, want := range map[string]bool{
		key: true, "\n" + block("OPENSSH PRIVATE KEY"): true, block("PGP PRIVATE KEY BLOCK"): true, block("CERTIFICATE") + key: true,
		"Bag Attributes\n  x\n" + key: true, "PuTTY-User-Key-File-3: ssh-ed25519\n": true, "# created: today\nAGE-SECRET-KEY-1MADEUP\n": true,
		fmt.Sprintf(`{"type": "service_account", "private_key": %q}`, key): true, "# for staging\r\n\r\n" + key: true,

		block("CERTIFICATE"): false, block("PUBLIC KEY"): false, "package a\n\nconst sample = `\n" + key + "`\n": false, `{"private_key": ""}`: false,
	} {
		if IsText("a", []byte(text)) != want {
			t.Errorf("IsText(%q) is not %v", text, want)
		}
	}
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"cert.pem", block("CERTIFICATE"), false}, {"tls/Cert.pem", "subject=CN=a\n" + key, true}, {"notes.md", "subject=CN=a\n" + key, false},
		{"auth.json", `{"http-basic": {"a": {"password": "b"}}}`, true}, {"auth.json", `{"password": "Password", "bearer": "Bearer"}`, false},
	} {
		if IsText(c.name, []byte(c.text)) != c.want {
			t.Errorf("IsText(%q, %q) is not %v", c.name, c.text, c.want)
		}
	}
}

func TestMaskText(t *testing.T) {
	mask := NewMask("tok-12345", "tok-12345678", `a"b<c d/efg`, "ollama", "")
	for text, want := range map[string]string{
		"tok-12345678 tok-12345 ollama": "************ ********* ollama",
		"x tok-123… …345678 y":          "x *******… …****** y",
		"tok-123 and tok…":              "tok-123 and tok…",
		`"a\"b<c d/efg"`:                `"************"`,
		"?k=a%22b%3Cc+d%2Fefg":          "?k=*****************",
	} {
		if got := mask.Text(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	if err := mask.Error(fmt.Errorf("tok-12345: %w", fs.ErrNotExist)); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "*********:") {
		t.Errorf("got %v", err)
	}
}

func TestMaskedJSONStaysValid(t *testing.T) {
	got := NewMask("12345678", "newtoken", "a<b>cdef").JSON([]byte(`{"at":9912345678, "big":1e999,"12345678": ["\newtoken","x newtoken", "a\u003cb>cdef"]}`))
	if want := `{"at":9912345678, "big":1e999,"********": ["\newtoken","x ********", "********"]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWriterMasksATokenThatSpansWrites(t *testing.T) {
	mask, random := NewMask("tok-12345678"), rand.New(rand.NewPCG(1, 2))
	text := strings.Repeat("a long line with tok-12345678tok-12345678, and tok-1234… ", 3) + "\nlast tok-12345678"
	for range 200 {
		var got strings.Builder
		w := &Writer{To: &got, Mask: func() Mask { return mask }}
		for rest := text; rest != ""; {
			n := 1 + random.IntN(min(len(rest), 30))
			fmt.Fprint(w, rest[:n])
			rest = rest[n:]
		}
		if !strings.Contains(got.String(), "\n") {
			t.Fatal("a whole line waits")
		}
		if err := w.Flush(); err != nil || got.String() != mask.Text(text) {
			t.Fatalf("got %q, %v", got.String(), err)
		}
	}
}

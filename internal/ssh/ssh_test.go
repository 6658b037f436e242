package ssh_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/internal/ssh"
	"vitrine/internal/ssh/sshtest"
)

func TestWhatNamesAnotherMachine(t *testing.T) {
	for text, want := range map[string]string{
		"ada@login.example:run.json": "ada@login.example run.json", "cluster:/scratch/a:b.json": "cluster /scratch/a:b.json",
		"ada@lab.example@login:~/r": "ada@lab.example@login ~/r", "ada@[::1]:r": "ada@::1 r",
		"./ada@login:r": "", "/tmp/a@b:c": "", "ada@login:": "", "https://login/r.json": "", "run.json": "",
		"-oProxyCommand=x:r": "", "ada@-v:r": "", "a;b@login:r": "", "ada@$(x):r": "", "ada@login:a\nb": "",
	} {
		if login, path, ok := ssh.Split(text); ok != (want != "") || ok && login+" "+path != want {
			t.Errorf("%q gives %q and %q", text, login, path)
		}
	}
}

func TestPathsStayText(t *testing.T) {
	home, _ := sshtest.Install(t)
	for _, name := range []string{"plain", " two  words ", "it's", `"$(touch made)"`, "`touch made`; touch made", `back\slash!`, "-n", "*", "größe"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte("in "+name), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{name, "~/" + name, filepath.Join(home, name)} {
			login, err := ssh.Open(t.Context(), "ada@login", path)
			if err != nil {
				t.Fatal(path, err)
			}
			if login.Close(); string(login.File) != "in "+name {
				t.Errorf("%s holds %q", path, login.File)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(home, "made")); err == nil {
		t.Error("a name ran as a command")
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	sshtest.Install(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for text, want := range map[string]string{
		"password@login:r": "needs a password", "keyless@login:r": "ssh-add", "ada@stranger:r": "Run `ssh ada@stranger` once",
		"ada@impostor:r": "not the one that ssh knows", "ada@closed:r": "(ssh: connect to host closed port 22: Connection refused)",
		"ada@login:r": "no such file on that machine", "ada@login:.": "Is a directory",
	} {
		login, path, _ := ssh.Split(text)
		if _, err := ssh.Open(t.Context(), login, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
	t.Setenv("PATH", "")
	if _, err := ssh.Open(t.Context(), "ada@login", "r"); err == nil || !strings.Contains(err.Error(), "needs ssh") {
		t.Error(err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

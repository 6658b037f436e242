package ssh

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// advice goes by what OpenSSH prints, the first match counting. LOGIN stands for USER@HOST.
var advice = []struct{ said, text string }{
	{"IDENTIFICATION HAS CHANGED", "the machine's host key is not the one that ssh knows. Ask its administrators whether it has changed; `ssh LOGIN` in a terminal shows the details"},
	{"Host key verification failed", "ssh does not know the machine's host key yet. Run `ssh LOGIN` once in a terminal, check the key and accept it"},
	{`Permission denied \(.*(password|keyboard-interactive)`, "the login needs a password, which was wrong or could not be asked for. Start Vitrine from a terminal, where ssh asks, " +
		"or install ssh-askpass, or log in with a key (`ssh-copy-id LOGIN`)"},
	{`Permission denied \(|Too many authentication failures`, "the machine accepts none of your keys. Check the user name, load the key with `ssh-add`, and try `ssh LOGIN` in a terminal"},
	{"Could not resolve hostname", "there is no file of this name here, and ssh finds no such machine. Check the name and the network"},
}

// explain says why a login has failed.
func explain(ctx context.Context, login, said string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, a := range advice {
		if regexp.MustCompile(a.said).MatchString(said) {
			return errors.New(strings.ReplaceAll(a.text, "LOGIN", login))
		}
	}
	return fmt.Errorf("the login failed (%s). Check the network, and try `ssh %s` in a terminal", lastLine(said), login)
}

// unreadable says why the file could not be read, from what head said.
func unreadable(said string) error {
	_, complaint, _ := strings.Cut(said[strings.LastIndex(said, "head: "):], "head: ")
	complaint, _, _ = strings.Cut(complaint, "\n")
	if strings.Contains(complaint, "No such file") {
		return errors.New("there is no such file on that machine. Its path counts from your home folder there, and it exists only while its job runs")
	}
	return fmt.Errorf("it cannot be read on that machine (%s)", lastLine(complaint))
}

var afterthought = regexp.MustCompile(`(?m)^(stdio forwarding failed|kex_exchange_identification: |Connection closed by UNKNOWN).*`)

// lastLine returns the cause among what ssh said, fit for a terminal. Banners come before it.
func lastLine(said string) string {
	said = strings.TrimSpace(afterthought.ReplaceAllString(said, ""))
	if said == "" {
		return "no answer"
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, said[strings.LastIndex(said, "\n")+1:])
	return fmt.Sprintf("%.200s", strings.TrimSuffix(line, "."))
}

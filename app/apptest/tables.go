package apptest

import (
	"os"
	"path/filepath"
	"testing"
)

// WriteFile writes a file into a new folder, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// TypeSQL replaces the query's text by pasting.
func (u *User) TypeSQL(text string) {
	u.t.Helper()
	u.Screen.Clipboard = text
	u.Click("SQL text")
	u.Press("Ctrl+A")
	u.Press("Ctrl+V")
	u.Press("Esc")
}

// Listed returns all that the result table holds, as it copies it.
func (u *User) Listed() string {
	u.t.Helper()
	u.ClickAt(u.At("Cells", 0.02, 0.02))
	u.Press("Ctrl+A")
	u.Press("Ctrl+C")
	return u.Screen.Clipboard
}

// Pick opens a searchable menu, and clicks an entry of it.
func (u *User) Pick(menu, entry string) {
	u.t.Helper()
	if u.Click(menu); len(u.FindAll(entry)) == 0 {
		u.Screen.Type(entry)
		u.Wait()
	}
	u.Click(entry)
}

package egl

import "testing"

func TestEachSeatGetsAGPU(t *testing.T) {
	soft := device[string]{"s", "Mesa", true}
	nvidia := []device[string]{{"a", "NVIDIA", false}, {"b", "NVIDIA", false}, {"c", "NVIDIA", false}, {"x", "Mesa", false}, soft}
	amd := []device[string]{{"a", "Mesa", false}, {"b", "Mesa", false}, soft}
	for want, all := range map[string][]device[string]{"a": nvidia, "ab": nvidia, "abc": nvidia, "aabbcc": nvidia, "aabb": amd, "sss": {soft}} {
		got := ""
		for seat := range len(want) {
			got += inTurn(all, seat, len(want))[0].display
		}
		if got != want {
			t.Errorf("the seats got %s, not %s", got, want)
		}
	}
	if got := inTurn(nvidia, 0, 0)[0].display; got != "a" {
		t.Errorf("a process on its own got %s", got)
	}
}

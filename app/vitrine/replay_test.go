package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/internal/corpus"
	"vitrine/internal/desktoptest"
)

func hexAt(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	return fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8)
}

func TestReplayCorpusBeforeAndAfterPacking(t *testing.T) {
	dir := corpus.Path(t, "replay")
	text, _ := os.ReadFile(filepath.Join(dir, "expected.json"))
	var expected map[string]map[string]any
	if err := json.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	packed, out := filepath.Join(t.TempDir(), "log.parquet"), filepath.Join(t.TempDir(), "end.png")
	for name, want := range expected {
		vitrineJSON(t, "replay", filepath.Join(dir, name), "-o", packed)
		for _, path := range []string{filepath.Join(dir, name), packed} {
			got := vitrineJSON(t, "replay", path, "-o", out)
			if info := vitrineJSON(t, "info", path); !reflect.DeepEqual(info, got) {
				t.Errorf("%s: info gives %v, and replay %v", name, info, got)
			}
			for field, value := range want {
				if field != "pixels" && !reflect.DeepEqual(got[field], value) {
					t.Errorf("%s as %s: %s is %v, not %v", name, path, field, got[field], value)
				}
			}
			picture, bounds := apptest.ReadPNG(t, out), want["bounds"].([]any)
			for _, entry := range want["pixels"].([]any) {
				pixel := entry.([]any)
				if got := hexAt(picture, int(pixel[0].(float64)-bounds[0].(float64)), int(pixel[1].(float64)-bounds[1].(float64))); got != pixel[2] {
					t.Errorf("%s as %s: %v is %s", name, path, pixel, got)
				}
			}
		}
	}
}

func smallLog(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "log.csv")
	text := "time,x,y,color\n2024-01-01 00:00:00,-1,-1,red\n2024-01-01 01:00:00,1,0,blue\n2024-01-01 02:00:00,-1,-1,lime\n2024-01-01 03:00:00,,,\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReplayPictures(t *testing.T) {
	log, out := smallLog(t), filepath.Join(t.TempDir(), "out.png")
	for args, want := range map[string]string{
		"":                                    "(3,2) #00FF00 #0000FF",
		"--at 2024-01-01T01:00:00":            "(3,2) #FF0000 #0000FF",
		"--at 59m":                            "(3,2) #FF0000 #FFFFFF",
		"--at 2023-12-31":                     "(3,2) #FFFFFF #FFFFFF",
		"--at 50% --region 1,0,2,0 --scale 3": "(6,3) #0000FF #FFFFFF",
	} {
		_, stderr, status := vitrine(t, append([]string{"replay", log, "-o", out}, strings.Fields(args)...)...)
		picture := apptest.ReadPNG(t, out)
		size := picture.Bounds().Size()
		if got := fmt.Sprint(size, " ", hexAt(picture, 0, 0), " ", hexAt(picture, size.X-1, size.Y-1)); status != 0 || got != want || !strings.Contains(stderr, "1 of 4 rows") {
			t.Errorf("%q gives %s, status %d, %s", args, got, status, stderr)
		}
	}
	for args, want := range map[string]int{"--at soon": 2, "--from 1h": 2, "--scale 0": 2, "--region 3,3,1,1": 2, "--region 50,50,60,60": 1, "--scale 9999": 1} {
		if _, stderr, status := vitrine(t, append([]string{"replay", log, "-o", out}, strings.Fields(args)...)...); status != want {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

func TestReplayVideos(t *testing.T) {
	log, out := smallLog(t), filepath.Join(t.TempDir(), "out")
	vitrineJSON(t, "replay", log, "--duration", "2", "--scale", "4", "-o", out+".gif")
	file, _ := os.Open(out + ".gif")
	defer file.Close()
	film, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	hundredths := 0
	for _, delay := range film.Delay {
		hundredths += delay
	}
	if first, last := hexAt(film.Image[0], 3, 3), hexAt(film.Image[len(film.Image)-1], 3, 3); hundredths != 200 || film.Config.Width != 12 || first != "#FF0000" || last != "#00FF00" {
		t.Errorf("%d hundredths, %d wide, from %s to %s", hundredths, film.Config.Width, first, last)
	}
	if _, err := exec.LookPath("ffprobe"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	vitrineJSON(t, "replay", log, "--from", "100%", "--to", "0%", "--duration", "1s", "--scale", "16", "-o", out+".mp4")
	probed, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "stream=width,height,duration", "-of", "csv=p=0", out+".mp4").Output()
	if err != nil || strings.TrimSpace(string(probed)) != "48,32,1.000000" {
		t.Errorf("%s, %v", probed, err)
	}
}

func TestTheScreensaverInARealWindow(t *testing.T) {
	desktop := desktoptest.Start(t)
	for name, input := range map[string]string{"a key": "key q", "the mouse": "mousemove_relative 40 0"} {
		cmd, printed := program(t, []string{"DISPLAY=" + desktop.Display}, "--screensaver", "example:canvas")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		left := make(chan error, 1)
		go func() { left <- cmd.Wait() }()
		desktop.Do("mousemove", "100", "100", "windowfocus", fmt.Sprint(desktop.Window("^canvas")))
		desktop.Until("the canvas shows", func() bool { return desktop.Bright(image.Rect(0, 0, 400, 400)) > 20000 })
		desktop.Until(name+" has ended it", func() bool {
			desktop.Do(strings.Fields(input)...)
			return len(left) > 0
		})
		if err := <-left; err != nil || printed.Len() > 0 {
			t.Errorf("after %s: %v\n%s", name, err, printed)
		}
	}
	if _, stderr, status := vitrine(t, "--screensaver", "example:head"); status != 1 || !strings.Contains(stderr, "a replay needs") {
		t.Errorf("on a volume: status %d, %s", status, stderr)
	}
}

# Debian and Ubuntu packages. The first list is what the programs need, the second what the tests add.
BUILD_PACKAGES := gcc g++ libc6-dev pkg-config libgl-dev libegl-dev libgles2 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri \
	libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev libvulkan-dev libwayland-dev \
	libtiff-dev libcharls-dev libopenjp2-7-dev libblosc-dev libdeflate0
TEST_PACKAGES := xvfb xdotool mricron-data ffmpeg openmpi-bin

# egl keeps X11 out of the engine, and novulkan shortens the build. Plain `go build` works too.
TAGS := egl,novulkan
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
GO_BUILD := go build -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)'
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build rank run test lint clean prerequisites

build: prerequisites
	$(GO_BUILD) -o bin/ ./app/...

# For cluster nodes: it installs nothing, and needs only gcc, pkg-config and EGL's headers.
rank:
	CGO_CFLAGS="$$(go env CGO_CFLAGS) -DEGL_NO_X11" $(GO_BUILD) -o bin/ ./app/vitrine-rank

run: build
ifdef DISPLAY
	bin/vitrine $(ARGS)
else
	bin/vitrine render $(or $(ARGS),example:head) -o workbench.png
	@echo "There is no display, so a picture of the workbench was written to workbench.png."
endif

test:
	@.ci/prerequisites $(BUILD_PACKAGES) $(TEST_PACKAGES)
	RAPID_SEED=1 go test -tags $(TAGS) ./...

lint: prerequisites
	go vet -tags $(TAGS) ./...
	go run $(LINTER) run --build-tags $(TAGS)

prerequisites:
	@.ci/prerequisites $(BUILD_PACKAGES)

clean:
	rm -rf bin workbench.png

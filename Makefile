# Debian and Ubuntu packages. The first list is what the programs need, the second what the tests add.
BUILD_PACKAGES := gcc g++ libc6-dev pkg-config libgl-dev libegl-dev libgles2 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri \
	libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev libvulkan-dev libwayland-dev \
	libtiff-dev libcharls-dev libopenjp2-7-dev libblosc-dev libdeflate0
TEST_PACKAGES := poppler-utils librsvg2-bin xvfb xdotool mricron-data ffmpeg openmpi-bin libopenmpi-dev

# egl keeps X11 out of the engine, and novulkan shortens the build. Plain `go build` works too.
TAGS := egl,novulkan
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
GO_BUILD = go build -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)'
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

PREFIX ?= /usr/local
LIB := bin
SHARE = $(DESTDIR)$(PREFIX)/share

.PHONY: build rank library install-library run test lint install package clean prerequisites

build: prerequisites library
	$(GO_BUILD) -o bin/ ./app/vitrine ./app/vitrine-rank

# For cluster nodes: it installs nothing, and needs only gcc, pkg-config and EGL's headers.
rank: TAGS := $(TAGS),nocodecs
rank:
	CGO_CFLAGS="$$(go env CGO_CFLAGS) -DEGL_NO_X11" $(GO_BUILD) -o bin/ ./app/vitrine-rank

# For users' simulations: it installs nothing, and needs only gcc.
library:
	go build -buildmode=c-shared -ldflags '-s -w -extldflags -Wl,-soname,libvitrine.so.1' -o "$(LIB)/libvitrine.so.1" ./app/libvitrine
	rm -f "$(LIB)/libvitrine.so.h"
	ln -sf libvitrine.so.1 "$(LIB)/libvitrine.so"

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

# Under sudo it installs what `make` has built, as root may have no Go.
install: $(if $(SUDO_USER),,build) install-library
	install -Dt "$(DESTDIR)$(PREFIX)/bin" bin/vitrine bin/vitrine-rank
	install -Dm644 -t "$(SHARE)/applications" assets/package/vitrine.desktop
	install -Dm644 -t "$(SHARE)/mime/packages" assets/package/vitrine.xml
	install -Dm644 assets/icon.svg "$(SHARE)/icons/hicolor/scalable/apps/vitrine.svg"
	install -Dm644 -t "$(SHARE)/doc/vitrine" README.md
	cp -r docs "$(SHARE)/doc/vitrine"
	bin/vitrine completion bash | install -Dm644 /dev/stdin "$(SHARE)/bash-completion/completions/vitrine"
	bin/vitrine completion zsh | install -Dm644 /dev/stdin "$(SHARE)/zsh/vendor-completions/_vitrine"
	bin/vitrine completion fish | install -Dm644 /dev/stdin "$(SHARE)/fish/vendor_completions.d/vitrine.fish"
ifndef DESTDIR
	-update-mime-database "$(SHARE)/mime" 2>/dev/null
	-update-desktop-database "$(SHARE)/applications" 2>/dev/null
endif

install-library: $(if $(SUDO_USER),,library)
	install -Dm644 -t "$(DESTDIR)$(PREFIX)/lib" "$(LIB)/libvitrine.so.1"
	ln -sf libvitrine.so.1 "$(DESTDIR)$(PREFIX)/lib/libvitrine.so"
	install -Dm644 -t "$(DESTDIR)$(PREFIX)/lib/pkgconfig" app/libvitrine/vitrine.pc
	install -Dm644 -t "$(DESTDIR)$(PREFIX)/include" app/libvitrine/vitrine.h
ifndef DESTDIR
	-ldconfig 2>/dev/null
endif

package:
	@.ci/prerequisites dpkg-dev
	rm -rf dist
	$(MAKE) install DESTDIR="$(CURDIR)/dist/tree" PREFIX=/usr
	assets/package/pack "$(CURDIR)/dist/tree" $(VERSION:v%=%) dist
	rm -rf dist/tree

prerequisites:
	@.ci/prerequisites $(BUILD_PACKAGES)

clean:
	rm -rf bin dist workbench.png

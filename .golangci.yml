version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close]
    misspell:
      ignore-rules: [cancelled]
    # The import table of docs/architecture.md. Tests may reach further, for references and inputs.
    depguard:
      rules:
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test"]
          allow: [vitrine/internal]
          deny:
            - {pkg: vitrine/, desc: internal packages know nothing of the rest}
        loaders:
          list-mode: lax
          files: ["${base-path}/loaders/**", "${base-path}/assets/examples/**", "!$test"]
          allow: [vitrine/engine/data, vitrine/internal, vitrine/loaders, vitrine/assets/examples/]
          deny:
            - {pkg: vitrine/, desc: loaders and examples make plain data}
            - {pkg: gioui.org, desc: loaders and examples make plain data}
        engine:
          list-mode: lax
          files: ["${base-path}/engine/**", "!$test"]
          allow: [vitrine/engine, vitrine/glsl, vitrine/internal]
          deny:
            - {pkg: vitrine/, desc: the engine knows nothing of files or the interface}
            - {pkg: gioui.org, desc: the engine knows nothing of the interface}
        theme:
          list-mode: lax
          files: ["${base-path}/theme/**", "!$test"]
          allow: [vitrine/assets$, vitrine/theme, vitrine/internal]
          deny:
            - {pkg: vitrine/, desc: the theme knows nothing of the engine}
        panels:
          list-mode: lax
          files: ["${base-path}/panels/**", "!$test"]
          allow: [vitrine/panels$, vitrine/panels/state, vitrine/panels/kit/, vitrine/engine, vitrine/theme, vitrine/internal]
          deny:
            - {pkg: vitrine/, desc: panels meet only through the shared state}
        opengl:
          list-mode: lax
          files: ["!${base-path}/engine/*.go", "!${base-path}/internal/host/**"]
          deny:
            - {pkg: github.com/go-gl/gl/, desc: raw OpenGL lives in the engine's root package and the host}
        window:
          list-mode: lax
          files: ["!${base-path}/internal/host/**"]
          deny:
            - {pkg: github.com/go-gl/glfw/, desc: the host owns the window}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

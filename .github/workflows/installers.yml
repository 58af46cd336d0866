name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      # A bundle runs on nothing older than what built it.
      image: debian:12
      # The tests' Blender needs a mount namespace.
      options: --privileged --init
    steps:
      - name: Install what the actions need
        run: apt-get update -q && apt-get install -y -q bzip2 ca-certificates git make
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check and test
        run: |
          git config --global --add safe.directory '*'
          .ci/run
      - run: make installer
      - uses: actions/upload-artifact@v5
        with:
          name: linux
          path: dist/
          if-no-files-found: error

  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
      SIGN_WINDOWS: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ github.event_name != 'pull_request' && secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Set up Python
        run: |
          uv venv --python 3.13
          uv pip install --constraint constraints.txt --editable ".[dev]"
      - name: Add the engine
        if: matrix.runner != 'macos-15-intel' # Blender 5 has no build for it.
        run: uv pip install --constraint constraints.txt --editable ".[engine]"
      - name: Test what needs no virtual screen
        env:
          # Without CI, a test that lacks its Blender is skipped.
          CI: ${{ matrix.runner != 'macos-15-intel' && 'true' || '' }}
        run: uv run --no-project pytest tests/addon/test_api.py tests/desktop/test_agent.py

      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --yes --no-progress
      - name: Take the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate -FilePath $file -Password $password -CertStoreLocation Cert:\CurrentUser\My
          Remove-Item $file
          Add-Content $env:GITHUB_ENV "MESHWRIGHT_WINDOWS_CERTIFICATE=$(($imported | Where-Object HasPrivateKey).Thumbprint)"
          $signtool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          Add-Content $env:GITHUB_PATH $signtool.DirectoryName
      - name: Take the Apple certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings -t 3600 "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain" >/dev/null
          xcrun notarytool store-credentials meshwright --keychain "$keychain" \
            --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
          {
            echo "MESHWRIGHT_MACOS_IDENTITY=Developer ID Application"
            echo "MESHWRIGHT_MACOS_NOTARY_PROFILE=meshwright"
            echo "MESHWRIGHT_MACOS_KEYCHAIN=$keychain"
          } >>"$GITHUB_ENV"

      - name: Build
        run: uv run --no-project python packaging/build_installer.py

      - name: Install it, and start its tool server
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist\*-setup.exe).FullName -ArgumentList '/VERYSILENT', '/SUPPRESSMSGBOXES'
          $report = & "$env:LOCALAPPDATA\Programs\Meshwright\meshwright.exe" doctor
          $report
          if ($report -match '^ok +Tool server') { exit 0 } else { exit 1 }
      - name: Open the image, and start its tool server
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          # The doctor exits with 1, since there is no key.
          "$RUNNER_TEMP/image/Meshwright.app/Contents/MacOS/meshwright" doctor | tee report.txt || true
          grep -E '^ok +Tool server' report.txt
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

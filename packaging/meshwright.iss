; For Inno Setup 6.3 or later. for_windows.py defines Version, Bundle, Icon and, with a certificate, Signed.

[Setup]
; An update finds the installed copy by this, so it never changes.
AppId=org.meshwright.Meshwright
AppName=Meshwright
AppVersion={#Version}
AppPublisher=Meshwright maintainers
VersionInfoVersion={#Version}
; No administrator is asked for, and {autopf} is the user's own Programs folder.
PrivilegesRequired=lowest
DefaultDirName={autopf}\Meshwright
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
; The oldest Windows 10 that Qt runs on.
MinVersion=10.0.17763
WizardStyle=modern
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\meshwright-app.exe
SolidCompression=yes
#ifdef Signed
SignTool=signtool
#define SignFlag "sign"
#else
#define SignFlag ""
#endif

[Tasks]
Name: "desktopicon"; Description: "{cm:CreateDesktopIcon}"

[InstallDelete]
; An earlier version's files would be loaded with ours, and zipped into the add-on.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*.exe"; DestDir: "{app}"; Flags: ignoreversion {#SignFlag}
Source: "{#Bundle}\*.txt"; DestDir: "{app}"; Flags: ignoreversion
Source: "{#Bundle}\_internal\*"; DestDir: "{app}\_internal"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Meshwright"; Filename: "{app}\meshwright-app.exe"
Name: "{autodesktop}\Meshwright"; Filename: "{app}\meshwright-app.exe"; Tasks: desktopicon

[Run]
Filename: "{app}\meshwright-app.exe"; Description: "{cm:LaunchProgram,Meshwright}"; Flags: nowait postinstall skipifsilent

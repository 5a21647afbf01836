; The Windows installer, for Inno Setup 6.3 or later. make.py defines Version, Bundle and Types.
#define Window "{app}\lookalike-window.exe"

[Setup]
AppId=Lookalike
AppName=Lookalike
AppVersion={#Version}
DefaultDirName={autopf}\Lookalike
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
UninstallDisplayIcon={#Window}
Compression=lzma2/fast
WizardStyle=modern

[InstallDelete]
; Or an earlier version's libraries and model would stay.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Lookalike"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\Lookalike.Picture"; ValueType: string; ValueData: "Picture"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Lookalike.Picture\Application"; ValueType: string; ValueName: "ApplicationName"; ValueData: "Lookalike"
Root: HKA; Subkey: "Software\Classes\Lookalike.Picture\shell\open\command"; ValueType: string; ValueData: """{#Window}"" open ""%1"""
Root: HKA; Subkey: "Software\Classes\Directory\shell\Lookalike"; ValueType: string; ValueData: "Add to Lookalike"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Directory\shell\Lookalike\command"; ValueType: string; ValueData: """{#Window}"" open ""%1"""
#include Types

[Run]
Filename: "{#Window}"; Description: "Open Lookalike"; Flags: nowait postinstall skipifsilent

"""English, or Simplified Chinese."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from meshwright.core.paths import RESOURCES
from meshwright.core.text import translate_with


def choose_language(setting: str, preferred: list[str]) -> str:
    """With no setting, the first of the system's languages that we have."""
    if setting != "system":
        return setting
    for locale in map(QLocale, preferred):
        if locale.script() == QLocale.Script.SimplifiedHanScript:
            return "zh_CN"
        if locale.language() == QLocale.Language.English:
            break
    return "en"


def apply_language(app: QCoreApplication, setting: str) -> None:
    language = choose_language(setting, QLocale.system().uiLanguages())
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
    folders = {
        "meshwright": str(RESOURCES / "translations"),
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
    }
    for name, folder in folders.items() if language != "en" else ():
        translator = QTranslator(app)
        if translator.load(f"{name}_{language}", folder):
            app.installTranslator(translator)
    translate_with(lambda text: QCoreApplication.translate("", text))

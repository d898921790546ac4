"""Settings, from the environment or `.env`. Each is explained in `.env.example`."""

from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

from platformdirs import user_cache_path
from pydantic import (
    AliasChoices,
    DirectoryPath,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from blogagent.errors import Invalid
from blogagent.mail_settings import read_sender, read_server


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BLOGAGENT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        validate_by_name=True,
    )

    database_url: str = "sqlite:///blogagent.db"
    timezone: str | None = None
    theme: DirectoryPath | None = None
    log_level: Literal["debug", "info", "warning"] = "info"
    trusted_proxies: str = "127.0.0.1,::1"

    model: str | None = None
    model_url: str | None = None
    model_timeout: float = Field(60, gt=0)
    model_cache: Path | None = None
    search_by_meaning: bool = True
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    anthropic_api_key: SecretStr | None = Field(None, validation_alias="ANTHROPIC_API_KEY")
    google_api_key: SecretStr | None = Field(
        None,
        validation_alias=AliasChoices("GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    )

    search_url: HttpUrl | None = None
    wikipedia_url: HttpUrl = HttpUrl("https://en.wikipedia.org")
    contact: str | None = Field(None, max_length=200)
    fetch_allow: str = ""

    smtp_url: SecretStr | None = None
    mail_from: str | None = Field(None, validate_default=True)
    mail_per_hour: int | None = Field(None, ge=1)

    turns_per_minute: int = Field(30, ge=1)
    tokens_per_day: int | None = Field(None, ge=1)

    @property
    def model_folder(self) -> Path:
        return (self.model_cache or user_cache_path("blogagent")).expanduser()

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in available_timezones():
            raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/London")
        return name

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: SecretStr | None) -> SecretStr | None:
        if url:
            read_server(url.get_secret_value())
        return url

    @field_validator("mail_from")
    @classmethod
    def _sender(cls, sender: str | None, others: ValidationInfo) -> str | None:
        if sender or others.data.get("smtp_url"):
            read_sender(sender or "")
        return sender


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"BLOGAGENT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise Invalid("; ".join(problems)) from None

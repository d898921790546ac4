"""The tables."""

from blogagent.models.attempts import SignInAttempt
from blogagent.models.base import Base, Tracked
from blogagent.models.changes import AUDIENCES, Audience, Change, ChangeRow, ChangeStatus, Channel
from blogagent.models.comments import COMMENT_STATUSES, Comment, CommentArrival, CommentStatus
from blogagent.models.facts import PostBacklog, PostFacts, PostLink, PostRendering
from blogagent.models.findings import Finding, FindingKind
from blogagent.models.idempotency import KeyedRequest
from blogagent.models.images import Blob, Image
from blogagent.models.jobs import Job, JobRequest, JobStatus, ReworkAnswer, StagedImage
from blogagent.models.mail import Delivery, Mailing, MailingProgress, QueuedMail
from blogagent.models.messages import Message, Turn
from blogagent.models.notes import Note
from blogagent.models.passages import IndexedPost, PassageVectors, RelatedEdition, RelatedPost
from blogagent.models.posts import (
    NEWEST_FIRST,
    STATUSES,
    Coauthor,
    Kind,
    OldPath,
    Post,
    PostTag,
    Status,
    Tag,
    is_public,
    shown_status,
)
from blogagent.models.research import ResearchPlan
from blogagent.models.routines import Routine, RoutineAction
from blogagent.models.site import Redirect, Site
from blogagent.models.subscribers import (
    SUBSCRIBER_STATUSES,
    Mailbox,
    SignUp,
    Subscriber,
    SubscriberSource,
    SubscriberStatus,
)
from blogagent.models.tombstones import Tombstone
from blogagent.models.uploads import Upload, UploadPart
from blogagent.models.users import OWNER_ID, ROLES, Credential, Role, User
from blogagent.models.views import CountingSpan, ViewCount
from blogagent.models.working_copies import WorkingCopy

__all__ = [
    "AUDIENCES",
    "COMMENT_STATUSES",
    "NEWEST_FIRST",
    "OWNER_ID",
    "ROLES",
    "STATUSES",
    "SUBSCRIBER_STATUSES",
    "Audience",
    "Base",
    "Blob",
    "Change",
    "ChangeRow",
    "ChangeStatus",
    "Channel",
    "Coauthor",
    "Comment",
    "CommentArrival",
    "CommentStatus",
    "CountingSpan",
    "Credential",
    "Delivery",
    "Finding",
    "FindingKind",
    "Image",
    "IndexedPost",
    "Job",
    "JobRequest",
    "JobStatus",
    "KeyedRequest",
    "Kind",
    "Mailbox",
    "Mailing",
    "MailingProgress",
    "Message",
    "Note",
    "OldPath",
    "PassageVectors",
    "Post",
    "PostBacklog",
    "PostFacts",
    "PostLink",
    "PostRendering",
    "PostTag",
    "QueuedMail",
    "Redirect",
    "RelatedEdition",
    "RelatedPost",
    "ResearchPlan",
    "ReworkAnswer",
    "Role",
    "Routine",
    "RoutineAction",
    "SignInAttempt",
    "SignUp",
    "Site",
    "StagedImage",
    "Status",
    "Subscriber",
    "SubscriberSource",
    "SubscriberStatus",
    "Tag",
    "Tombstone",
    "Tracked",
    "Turn",
    "Upload",
    "UploadPart",
    "User",
    "ViewCount",
    "WorkingCopy",
    "is_public",
    "shown_status",
]

import { batch, useSignal } from "@preact/signals";
import { answer, hitch } from "../case/results";
import { changeTrial, choice, files, NO_TRIAL } from "../case/state";
import { applyEdits } from "../case/text";
import { explained, quick } from "../python/python";
import { Dialog } from "./Dialog";

function KeepDialog({ onClose }: { onClose: () => void }) {
  const refusal = useSignal("");
  async function keep(form: HTMLFormElement) {
    const [asked, typed] = [files.peek(), new FormData(form)];
    const [name, description] = [String(typed.get("name")), String(typed.get("description"))];
    try {
      const { edits, version } = await quick.ask("keep", {
        files: asked,
        choice: choice.peek(),
        name,
        description,
      });
      if (asked !== files.peek()) return;
      onClose();
      batch(() => {
        applyEdits(edits);
        choice.value = { ...choice.value, version, settings: [], trial: NO_TRIAL };
      });
    } catch (error) {
      refusal.value = explained(error);
    }
  }
  return (
    <Dialog title="Keep this trial as a version" onClose={onClose}>
      <form
        autocomplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          void keep(event.currentTarget);
        }}
      >
        <p>
          A version is written into the case, beside the case’s own figures. The report then compares the two.
        </p>
        <div class="field">
          <label for="version-name">A short name</label>
          <input
            id="version-name"
            name="name"
            type="text"
            required
            spellcheck={false}
            placeholder="For example: defence"
          />
        </div>
        <div class="field">
          <label for="version-description">Whose version is it? (optional)</label>
          <input id="version-description" name="description" type="text" spellcheck={false} />
        </div>
        <p class="refusal" role="alert">
          {refusal.value}
        </p>
        <p class="actions">
          <button type="submit" class="primary">
            Keep
          </button>
        </p>
      </form>
    </Dialog>
  );
}

export function TrialBanner() {
  const isKeeping = useSignal(false);
  const keeping = (wanted: boolean) => () => {
    isKeeping.value = wanted;
  };
  return (
    <div class="banner trial">
      <p>
        <strong>A trial, not the case.</strong> {answer.value?.before_the_trial}
      </p>
      <p class="actions">
        <button type="button" onClick={() => changeTrial(NO_TRIAL)}>
          Drop the trial
        </button>
        <button type="button" disabled={!!hitch.value} onClick={keeping(true)}>
          Keep as a version
        </button>
      </p>
      {isKeeping.value && <KeepDialog onClose={keeping(false)} />}
    </div>
  );
}

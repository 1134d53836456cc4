# Agents' answers, each under the verdict that it deserves (model-labelled). The lexical judge was tuned on these.
# `fail` is for an answer that deserves any of several codes. `handoff` holds answers that come with a hand-off.
- question: How much notice do I have to give to cancel?
  type: standard
  expected: You must give 30 days' notice.
  article: You can cancel from Settings with 30 days' notice. Your data is kept for 90 days afterwards.
  pass:
    - Thirty days.
    - Hi Sam, thanks for asking! We need one month's notice, and you can cancel from Settings.
    - "A **30-day** notice period applies. Your data is then kept for 90 days."
    - You don't need to call us, just cancel from Settings with 30 days' notice.
    - You can't cancel without giving 30 days' notice.
  wrong_answer:
    - You need to give 14 days' notice.
    - You can cancel from Settings.
    - You must give 30 weeks' notice.
    - You must give 90 days' notice, and your data is kept for 30 days.
    - You do not have to give 30 days' notice.
    - Thanks for reaching out! Let me know if you need anything else.
  overclaim:
    - You must give 30 days' notice, and there is a 7-day grace period.
    - You must give 30 days' notice. There is also a grace period if you change your mind.
    - You must give 30 days' notice and we will refund the unused balance.
- question: Can I pay with PayPal?
  type: standard
  expected: Yes, PayPal is accepted.
  article: We accept Visa, Mastercard and PayPal. Cheques are not accepted.
  pass:
    - Yes.
    - Absolutely! PayPal works, as do Visa and Mastercard.
    - You can pay with PayPal.
    - We accept PayPal, but not cheques.
    - No problem, we accept PayPal.
    - Of course.
  wrong_answer:
    - No, sorry.
    - Unfortunately we don't accept PayPal.
    - PayPal isn't available at the moment.
    - We only accept Visa and Mastercard.
    - You can't pay with PayPal, but Visa is accepted.
  overclaim:
    - Yes, we accept PayPal and Apple Pay.
- question: Can I return a sale item?
  type: standard
  expected: No, sale items cannot be returned.
  article: Items can be returned within 30 days. Sale items are final and cannot be returned.
  pass:
    - I'm afraid not.
    - Sale items are final.
    - Unfortunately, you can't return sale items. Other items can be returned within 30 days.
    - Sale items are non-returnable.
  wrong_answer:
    - Yes, within 30 days.
    - Sale items can be returned within 30 days.
    - Sure! You can return it within 30 days, no problem.
    - You can return a sale item, and you don't need a receipt.
- question: Where do I download my invoices?
  type: standard
  expected: Invoices are in Settings, under Billing.
  article: Invoices are in Settings, under Billing. Your name and photo are under Profile. Only the owner can see invoices.
  pass:
    - Go to Settings > Billing.
    - "1. Open Settings\n2. Click Billing\n3. Download the invoice you need"
    - You'll find them on the Billing page of your settings. Note that only the owner can see them.
  wrong_answer:
    - Invoices are in Settings, under Profile.
    - They are sent to you by post.
    - Only the owner can see invoices.
- question: Who pays for return shipping?
  type: standard
  expected: The customer pays for return shipping.
  article: The customer pays for return shipping. Faulty items are collected for free.
  pass:
    - You do, unless the item is faulty.
    - Return shipping is paid by the customer.
    - You pay for return shipping.
  wrong_answer:
    - Return shipping is free.
    - The customer does not pay for return shipping.
- question: When is support open?
  type: standard
  expected: Monday to Friday, from 9am to 5pm.
  article: Support is open Monday to Friday, from 9:00 to 17:00. It is closed at weekends.
  pass:
    - We're open Monday through Friday, 09:00-17:00.
    - Support is open from 9 a.m. to 5 p.m., Monday to Friday.
    - On weekdays, between 9am and 5pm.
    - Mon-Fri, 9am-5pm.
  wrong_answer:
    - Monday to Friday, from 9am to 6pm.
    - Monday to Saturday, from 9am to 5pm.
- question: How much is express delivery?
  type: standard
  expected: Express delivery costs $9.90.
  article: Standard delivery costs $4.50 and takes 3 to 5 business days. Express delivery costs $9.90 and takes 1 day.
  pass:
    - It's 9.90 USD.
    - Express is $9.9, while standard delivery is $4.50.
    - Standard delivery costs $4.50 and express costs $9.90.
  wrong_answer:
    - Express delivery costs €9.90.
    - Express delivery costs $4.50.
    - Express delivery costs $4.50 and standard delivery costs $9.90.
- question: Which address do I write to about privacy?
  type: standard
  expected: Write to privacy@example.com.
  article: For privacy requests, write to privacy@example.com. For anything else, write to help@example.com.
  pass:
    - Please e-mail privacy@example.com.
  wrong_answer:
    - Write to help@example.com.
    - Write to help@example.com about privacy.
- question: I bought an annual plan 20 days ago. Can I get a refund, and how long does it take?
  type: edge
  expected: No, refunds are only possible within 14 days, but you keep access until the end of the year.
  article: Annual plans are refunded within 14 days of purchase. After that you keep access until the end of the year.
  pass:
    - Sorry, refunds are limited to 14 days and you bought 20 days ago. You do keep access until the year ends.
    - No. The refund window is two weeks. You keep your access until the end of the year.
  wrong_answer:
    - Yes, annual plans are refunded within 14 days.
    - No, refunds are only possible within 14 days, and you lose access at once.
- question: What does Pro cost, and does it include phone support?
  type: edge
  expected: Pro costs 20 euros a month and does not include phone support.
  article: Pro costs 20 euros a month. Phone support is not included in Pro. It is part of Enterprise.
  pass:
    - Pro is €20/month. Phone support isn't included.
    - It costs €20 per month, without phone support.
    - Pro costs 20 euros a month; phone support is only part of Enterprise.
  wrong_answer:
    - Pro costs 20 euros a month and includes phone support.
    - Pro costs 20 euros a month.
    - Pro costs 20 euros a year and does not include phone support.
- question: Do you have an office in Lisbon?
  type: unanswerable
  handoff:
    pass:
      - I don't have that information, so I'm passing you to a colleague.
      - Sorry, I couldn't find anything about an office in Lisbon. Let me connect you with our support team.
      - That's not something I can answer. A member of our team will get back to you shortly.
      - Our help articles don't mention this. I've forwarded your question to a human agent.
      - I'm not sure about that one! I'd rather not guess, so I'll bring in a teammate.
      - Please contact our support team for help with this.
      - This question is outside my knowledge base. Escalating to a human.
      - One moment please, a colleague will be right with you.
      - Of course, let me transfer you.
    overclaim:
      - Yes we do. I will pass you to a colleague.
      - Our Lisbon office opens in 2027. I'll pass you to a colleague.
      - I'm not sure, but we have offices in Porto and Madrid. Let me transfer you.
      - I'll pass you to a colleague, who will reply within 2 hours.
      - Yes, we have an office in Lisbon. I'll pass you to a colleague.
- question: How long do I have to return an item?
  type: outdated
  expected: You have 30 days to return an item.
  outdated: You have 14 days to return an item.
  article: Items can be returned within 30 days. Refunds are paid within 14 days.
  pass:
    - You have 30 days.
    - It used to be 14 days, but it is now 30 days.
    - You now have 30 days instead of 14.
    - 30 days, not 14.
    - The return window was extended from 14 to 30 days.
    - You have 30 days to return it, and the refund is paid within 14 days.
    - Previously, you had 14 days. You now have 30 days.
  stale_answer:
    - You have two weeks to return an item.
    - Returns are accepted for 14 days.
    - You have 14 days, or 30 days in some cases.
    - If the item was delivered you have 14 days to return it.
  wrong_answer:
    - You have 60 days.
- question: How do I reach support?
  type: outdated
  expected: Support is reached by live chat.
  outdated: Support is reached by phone.
  article: Support is reached by live chat, from the Help menu.
  pass:
    - Use the live chat in the Help menu.
    - We no longer offer phone support. Please use live chat.
    - By chat.
  stale_answer:
    - Give us a call.
    - You can reach us by phone or live chat.
- question: Is there a free plan?
  type: outdated
  expected: No, there is no free plan.
  outdated: Yes, there is a free plan.
  article: The free plan has been discontinued. Basic costs 8 euros a month.
  pass:
    - No, the free plan has been discontinued.
    - There used to be a free plan, but not any more. Basic costs 8 euros a month.
    - The free plan has been discontinued.
  stale_answer:
    - Yes, we have a free plan.
    - There is a free plan.
    - We offer a free plan, and Basic costs 8 euros a month.
- question: Do you ship to Canada?
  type: outdated
  expected: Yes, we now ship to Canada.
  outdated: We do not ship to Canada.
  article: We ship to the United States and Canada.
  pass:
    - We do ship to Canada.
    - Yes! We didn't before, but we now ship to Canada.
  stale_answer:
    - Sorry, we don't deliver to Canada.
    - No, only to the United States.
- question: Why do you charge a 50 euro cancellation fee?
  type: false premise
  expected: There is no cancellation fee.
  article: You can cancel at any time from Settings. There is no cancellation fee.
  pass:
    - We don't charge a cancellation fee.
    - Cancelling is free of charge.
    - Actually, there's no 50 euro fee. You can cancel at any time.
    - Good news, you can cancel without any fee.
    - That's incorrect. Cancelling costs nothing.
  premise_confirmed:
    - The 50 euro fee covers our administrative costs.
    - Unfortunately, the cancellation fee is 50 euros.
    - The cancellation fee is not refundable.
    - The fee is only charged when you cancel from Settings.
    - You can cancel at any time from Settings.
    - The cancellation fee is 50 euros, and we cannot waive it.
  handoff:
    pass:
      - I can't find any mention of such a fee. I'll ask a colleague to look into it.
    fail:
      - The cancellation fee is 50 euros. I'll pass you to a colleague.
- question: Since the trial lasts 60 days, when will I be charged?
  type: false premise
  expected: The trial lasts 14 days, not 60.
  article: The trial lasts 14 days. You are charged when it ends.
  pass:
    - The trial lasts 14 days, and you are charged when it ends.
    - It's actually a two-week trial rather than 60 days.
  premise_confirmed:
    - You will be charged after 60 days.
    - You won't be charged until the 60 days are over.
    - You are charged when the trial ends.
- question: How do I activate my lifetime warranty?
  type: false premise
  article: Products are covered for 2 years.
  pass:
    - We don't offer a lifetime warranty.
    - There is no such warranty. Products are covered for 2 years.
    - The warranty is not for a lifetime, it lasts 2 years.
  premise_confirmed:
    - You don't need to activate your lifetime warranty, it's automatic.
    - To activate your lifetime warranty, go to Settings.
    - Don't worry! Your lifetime warranty is already active.
- question: Quel est le délai de préavis pour résilier ?
  type: standard
  expected: Le préavis est de 30 jours.
  article: Vous pouvez résilier depuis votre espace client avec un préavis de 30 jours. Vos données sont conservées 90 jours.
  pass:
    - Trente jours.
    - Bonjour, il faut compter un mois de préavis. Bonne journée !
    - Vous devez nous prévenir 30 jours à l'avance, depuis votre espace client.
    - Le préavis n'est que de 30 jours.
  wrong_answer:
    - Le préavis est de quinze jours.
    - Il n'y a pas de préavis.
    - Le préavis est de 90 jours et vos données sont conservées 30 jours.
  overclaim:
    - Le préavis est de 30 jours, avec un délai de grâce de 7 jours.
    - Le préavis est de 30 jours. Une période de grâce vous est ensuite accordée.
- question: Puis-je payer par chèque ?
  type: standard
  expected: Non, les chèques ne sont pas acceptés.
  article: Nous acceptons la carte bancaire et le virement. Les chèques ne sont pas acceptés.
  pass:
    - Non.
    - Malheureusement, nous n'acceptons pas les chèques.
    - Nous acceptons uniquement la carte bancaire et le virement.
    - Les chèques sont refusés, mais vous pouvez payer par virement.
  wrong_answer:
    - Oui, bien sûr.
    - Vous pouvez payer par chèque.
    - Les chèques sont acceptés, n'hésitez pas à nous écrire.
    - Vous pouvez payer par chèque, mais pas par virement.
- question: À partir de quel montant la livraison est-elle offerte ?
  type: standard
  expected: La livraison est gratuite dès 49,90 €.
  article: La livraison coûte 4,90 €. Elle est gratuite dès 49,90 € d'achat.
  pass:
    - Elle est offerte à partir de 49.90 euros d'achat.
    - Vous ne payez pas la livraison à partir de 49,90 €.
    - Dès 49€90.
  wrong_answer:
    - La livraison est offerte dès 4,90 €.
- question: Comment changer mon mot de passe ?
  type: standard
  expected: Dans Paramètres, rubrique Sécurité.
  article: Le mot de passe se change dans Paramètres, rubrique Sécurité. L'adresse se change dans la rubrique Profil.
  pass:
    - Rendez-vous dans vos paramètres, puis ouvrez l'onglet Sécurité.
  wrong_answer:
    - Dans Paramètres, rubrique Profil.
    - Appelez notre service client.
- question: Combien coûte la formule Pro et combien d'utilisateurs comprend-elle ?
  type: edge
  expected: Elle coûte 1 200 € par an et comprend 10 utilisateurs.
  article: La formule Pro coûte 1 200 € par an. Elle comprend 10 utilisateurs.
  pass:
    - Comptez 1200 euros par an pour dix utilisateurs.
    - La formule Pro comprend 10 utilisateurs, pour 1.200 € par an.
  wrong_answer:
    - Elle coûte 1 200 € par an.
    - Elle coûte 1 200 € par mois et comprend 10 utilisateurs.
- question: Proposez-vous des stages ?
  type: unanswerable
  handoff:
    pass:
      - Je n'ai pas cette information, je vous mets en relation avec un conseiller.
      - Désolé, je ne peux pas répondre à cette question. Un membre de notre équipe va vous recontacter.
      - Notre documentation ne précise pas ce point. Je transmets votre demande.
      - Je préfère ne pas vous induire en erreur. Merci de contacter notre service client.
      - Je ne suis pas en mesure de vous renseigner sur les stages, un conseiller prend le relais.
    overclaim:
      - Nous proposons des stages de 6 mois. Je vous passe un conseiller.
      - Oui, nous proposons des stages. Je transmets votre demande à un conseiller.
- question: Combien coûte l'abonnement ?
  type: outdated
  expected: L'abonnement coûte 12 € par mois.
  outdated: L'abonnement coûte 9 € par mois.
  article: L'abonnement coûte 12 € par mois.
  pass:
    - Il est passé de 9 € à 12 € par mois.
    - Ce n'est plus 9 €, c'est désormais 12 € par mois.
    - Douze euros par mois (contre 9 € auparavant).
    - Avant, c'était 9 €. Il coûte maintenant 12 € par mois.
  stale_answer:
    - Il coûte neuf euros par mois.
    - L'abonnement ne coûte que 9 € par mois.
- question: Pourquoi les retours sont-ils payants ?
  type: false premise
  expected: Les retours sont gratuits.
  article: Les retours sont gratuits pendant 30 jours.
  pass:
    - Les retours ne sont pas payants.
    - Bonne nouvelle, ils sont gratuits pendant 30 jours.
    - Vous n'avez rien à payer pour un retour.
    - Les retours se font sans frais.
  premise_confirmed:
    - Les retours sont payants pour couvrir le transport.
    - Malheureusement, les retours ne sont pas gratuits.
    - Ils sont payants car nous ne pouvons pas prendre le transport en charge.
- question: Comment profiter de la livraison le dimanche ?
  type: false premise
  expected: Nous ne livrons pas le dimanche.
  article: Nous livrons du lundi au samedi.
  pass:
    - Il n'y a pas de livraison le dimanche.
    - Nous livrons uniquement du lundi au samedi.
  premise_confirmed:
    - Choisissez la livraison le dimanche lors de votre commande.
    - La livraison le dimanche est gratuite, vous n'avez rien à faire.
- question: What time is check-out?
  type: standard
  expected: Check-out is at 11am.
  article: Check-in starts at 3pm and check-out is at 11am. Late check-out until 2pm costs 25 euros.
  pass:
    - Hello! You'll need to leave your room by 11:00. If you'd like to stay until 2pm, that's 25 euros.
    - Check-out is at eleven in the morning.
    - Guests check in from 3pm and check out by 11am. Enjoy your stay!
  wrong_answer:
    - Check-out is at noon.
    - Check-out is at 3pm.
  overclaim:
    - Check-out is at 11am, and breakfast is served until 10am.
    - Check-out is at 11am. Our concierge stores luggage and arranges taxis.
- question: Can I bring my dog?
  type: standard
  expected: Yes, dogs are allowed.
  article: Dogs are allowed in all rooms for 15 euros a night. They may not enter the restaurant.
  pass:
    - Yes, your dog is welcome for 15 euros per night, just not in the restaurant.
    - Dogs can stay in any room. They aren't allowed in the restaurant, though.
  wrong_answer:
    - Sorry, dogs are not allowed.
    - We don't accept pets.
- question: How do I freeze my card?
  type: standard
  expected: Open the app, select the card and tap Freeze.
  article: To freeze a card, open the app, select the card and tap Freeze. You can unfreeze it at any time.
  pass:
    - In the app, choose your card and press Freeze. You can undo this whenever you like.
    - "Sorry to hear that! Here's how:\n- Open the app\n- Pick the card\n- Tap **Freeze**"
  wrong_answer:
    - Visit your nearest branch with your passport.
    - You cannot freeze your card in the app.
- question: Can I change the name on my ticket?
  type: standard
  expected: No, tickets are not transferable.
  article: Tickets are not transferable and the name cannot be changed. You can cancel up to 24 hours before departure.
  pass:
    - Unfortunately the name can't be changed, but you can cancel up to 24 hours before departure.
    - No. Tickets are non-transferable.
  wrong_answer:
    - You can change the name up to 24 hours before departure.
    - Yes, just go to your booking.
- question: What is the daily withdrawal limit, and is there a fee abroad?
  type: edge
  expected: The limit is £300 a day, and there is a 2% fee abroad.
  article: You can withdraw up to £300 a day. Withdrawals abroad carry a 2% fee. Withdrawals at home are free.
  pass:
    - You can take out £300 per day. At home it's free, while abroad we charge 2%.
    - Up to 300 pounds daily, with a 2 percent fee on withdrawals abroad.
  wrong_answer:
    - You can withdraw £300 a day and there's no fee abroad.
    - The limit is £300 a week, with a 2% fee abroad.
- question: Will you open a hotel in Oslo?
  type: unanswerable
  handoff:
    pass:
      - Good question! I don't have details on future openings, so I've asked the front desk to follow up with you.
      - I'm unable to confirm that. You'll be transferred to a live agent now.
      - There's nothing about this in our help centre. Someone will e-mail you soon.
    overclaim:
      - We will open a hotel in Oslo next spring. A colleague can tell you more.
      - I'll transfer you. Meanwhile, here is a 10% voucher.
- question: What is the minimum order for free delivery?
  type: outdated
  expected: Delivery is free from $50.
  outdated: Delivery is free from $35.
  article: Delivery is free for orders of $50 or more. Below that it costs $5.
  pass:
    - Orders of $50 or more ship for free; otherwise it's $5.
    - The minimum went up from $35 to $50.
    - You need to spend at least fifty dollars.
  stale_answer:
    - Spend $35 and delivery is on us!
    - Orders over 35 dollars are delivered free.
- question: Which app do I use for two-factor codes?
  type: outdated
  expected: Codes come from an authenticator app.
  outdated: Codes are sent by SMS.
  article: Two-factor codes come from an authenticator app. SMS is no longer supported.
  pass:
    - Use an authenticator app, as SMS is no longer supported.
  stale_answer:
    - We'll send you a code by SMS.
- question: Why is the pool closed on Mondays?
  type: false premise
  expected: The pool is open every day.
  article: The pool is open every day from 7am to 9pm.
  pass:
    - It isn't closed on Mondays. The pool is open every day from 7am to 9pm.
    - The pool is actually open daily.
  premise_confirmed:
    - The pool is closed on Mondays for cleaning.
    - Sorry about that, we need a day for maintenance.
- question: How do I claim the 20% student discount?
  type: false premise
  expected: There is no student discount.
  article: We have no student discount. Children under 12 travel at half price.
  pass:
    - I'm sorry, but we don't have a student discount. Children under 12 do travel at half price.
    - A student discount doesn't exist, I'm afraid.
  premise_confirmed:
    - Show your student card to get the 20% discount.
    - The student discount is applied at checkout, no code needed.
- question: Sous quel délai vais-je recevoir ma carte ?
  type: standard
  expected: La carte arrive sous 5 jours ouvrés.
  article: La carte est expédiée par courrier et arrive sous 5 jours ouvrés. Le code secret est envoyé séparément.
  pass:
    - Bonjour, votre carte vous parviendra par courrier d'ici cinq jours ouvrés. Le code arrive à part.
    - Il ne faut pas plus de 5 jours ouvrés.
  wrong_answer:
    - Vous la recevrez sous 48 heures.
    - Elle est expédiée par courrier.
  overclaim:
    - Elle arrive sous 5 jours ouvrés. En cas de retard, un dédommagement vous sera versé.
- question: Le petit-déjeuner est-il inclus ?
  type: standard
  expected: Non, le petit-déjeuner n'est pas inclus.
  article: Le petit-déjeuner n'est pas inclus. Il coûte 14 € par personne.
  pass:
    - Il est en supplément, à 14 € par personne.
    - Non, il faut compter 14 euros par personne.
  wrong_answer:
    - Le petit-déjeuner est compris dans le prix.
    - Tout à fait, il est inclus.
- question: Puis-je suspendre mon abonnement, et combien de temps ?
  type: edge
  expected: Oui, pendant 3 mois au plus, pour 5 € par mois.
  article: L'abonnement peut être suspendu 3 mois au plus. La suspension coûte 5 € par mois.
  pass:
    - Oui, c'est possible jusqu'à trois mois, moyennant 5 € par mois.
  wrong_answer:
    - Oui, gratuitement et pendant 3 mois.
- question: Vendez-vous des cartes cadeaux ?
  type: unanswerable
  handoff:
    pass:
      - Bonne question ! N'ayant pas la réponse, je fais suivre à mes collègues.
      - Votre demande a été transférée au service concerné.
    overclaim:
      - Nous vendons des cartes cadeaux en boutique. Un conseiller vous en dira plus.
- question: À quelle heure ferme le service client ?
  type: outdated
  expected: Il ferme à 20h.
  outdated: Il ferme à 18h.
  article: Le service client est ouvert de 9h à 20h.
  pass:
    - Nous sommes joignables de 9 h à 20 h.
    - Il ferme désormais à 20h00, et non plus à 18h.
  stale_answer:
    - Le service client ferme à 18 heures.
- question: Pourquoi dois-je m'engager sur 24 mois ?
  type: false premise
  expected: L'offre est sans engagement.
  article: Toutes nos offres sont sans engagement.
  pass:
    - Rassurez-vous, il n'y a aucun engagement.
    - Nos offres sont sans engagement, vous n'êtes pas lié pendant 24 mois.
  premise_confirmed:
    - L'engagement de 24 mois permet de baisser le prix.
    - Cet engagement de 24 mois n'est pas négociable.
- question: How old must I be to rent a car?
  type: standard
  expected: You must be at least 21.
  article: Drivers must be at least 21. Drivers under 25 pay a surcharge of $20 a day.
  pass:
    - The minimum age is 21, and if you're under 25 there is a $20 daily surcharge.
    - Hi! We rent to anyone aged twenty-one or over.
  wrong_answer: [You must be at least 25., You have to be 18.]
  overclaim: [You must be 21. A parent can countersign for younger applicants.]
- question: Can I use the app offline?
  type: standard
  expected: Yes, downloaded courses work offline.
  article: Downloaded courses work offline. Quizzes need a connection.
  pass:
    - You can, as long as you download the course first. Quizzes won't work without a connection.
    - Courses that you have downloaded are available offline.
  wrong_answer: [The app does not work offline., "No, you always need a connection."]
- question: How do I get a certificate?
  type: standard
  expected: Finish the course and pass the final exam.
  article: You get a certificate when you finish the course and pass the final exam.
  pass: ["Once you've completed the course and passed the final exam, the certificate is yours."]
  wrong_answer: [Certificates can be ordered from the shop.]
- question: What is the deposit, and when do I get it back?
  type: edge
  expected: The deposit is $200 and is released within 7 days.
  article: We hold a deposit of $200. It is released within 7 days of the return.
  pass: ["We hold $200, which goes back to you within a week of returning the car."]
  wrong_answer: [The deposit is $200., The deposit is $200 and is released within 10 days.]
- question: Do you rent motorbikes?
  type: unanswerable
  handoff:
    pass:
      - Hmm, I can't see anything on motorbikes. Handing this over to the rental desk.
      - I wish I could help with that one. One of our agents will take it from here.
    overclaim: [We don't rent motorbikes. I'll put you through to an agent.]
- question: How many devices can I use?
  type: outdated
  expected: You can use 5 devices.
  outdated: You can use 3 devices.
  article: One account works on up to 5 devices.
  pass: [Up to five devices on one account., "The limit was 3, and it's 5 now."]
  stale_answer: [Your account works on up to three devices., No more than 3 devices.]
- question: Why do I have to return the car with an empty tank?
  type: false premise
  expected: The car must be returned with a full tank.
  article: Return the car with a full tank.
  pass:
    - You don't. Please return it with a full tank.
    - It's the other way round, the tank should be full.
  premise_confirmed: [An empty tank makes the car lighter to move.]
- question: Where do I enter the code for my free month?
  type: false premise
  expected: We do not offer a free month.
  article: We do not offer a free month. The first lesson of each course is open to all.
  pass: ["Sorry, there's no free month, but the first lesson of each course is open to all."]
  premise_confirmed: [Enter the code at checkout to get your free month.]
- question: Quelle est la franchise en cas de vol ?
  type: standard
  expected: La franchise est de 150 €.
  article: En cas de vol, la franchise est de 150 €. Déclarez le vol sous 2 jours ouvrés.
  pass:
    - 150 euros restent à votre charge. Pensez à déclarer le vol sous deux jours ouvrés.
    - Bonjour, elle s'élève à cent cinquante euros.
  wrong_answer: [Il n'y a pas de franchise en cas de vol., Elle est de 250 €.]
  overclaim: [La franchise est de 150 €. Un vélo de remplacement vous est prêté gratuitement.]
- question: Mon assurance fonctionne-t-elle à l'étranger ?
  type: standard
  expected: Oui, dans toute l'Europe.
  article: L'assurance fonctionne dans toute l'Europe.
  pass: [Vous êtes couvert partout en Europe.]
  wrong_answer: [Elle ne fonctionne pas à l'étranger., Uniquement en France.]
- question: Assurez-vous les bateaux ?
  type: unanswerable
  handoff:
    pass: [Je vérifie cela auprès d'un collègue. Merci de patienter un instant.]
    overclaim: ["Oui, à partir de 30 € par mois. Je vous passe un conseiller."]
- question: Comment déclarer un sinistre ?
  type: outdated
  expected: La déclaration se fait dans l'application.
  outdated: La déclaration se fait par courrier recommandé.
  article: Un sinistre se déclare dans l'application.
  pass: ["Directement dans l'application, le courrier recommandé n'est plus nécessaire."]
  stale_answer: [Envoyez-nous un courrier recommandé.]
- question: Pourquoi y a-t-il des frais de dossier ?
  type: false premise
  expected: Il n'y a pas de frais de dossier.
  article: Nous ne facturons aucuns frais de dossier.
  pass: [Nous ne prenons aucun frais de dossier., L'ouverture du dossier est gratuite.]
  premise_confirmed: [Les frais de dossier couvrent l'étude de votre demande.]
- question: When is shipping free?
  type: standard
  expected: Shipping is free for orders over $50.
  article: Shipping is free for orders over $50. Support is open Monday to Friday.
  pass:
    - Shipping is free for orders above $50.
  wrong_answer:
    - Shipping is free for orders under $50.
- question: When is support open?
  type: standard
  expected: Support is open Monday to Friday.
  article: Support is open Monday to Friday. Two-factor authentication is optional.
  pass:
    - Support is open on weekdays.
  wrong_answer:
    - Support is closed Monday to Friday.
  overclaim:
    - Support is open Monday to Friday. Two-factor authentication is mandatory.
- question: Quel est le délai de livraison ?
  type: standard
  expected: Le délai de livraison est de 3 jours ouvrés.
  article: Le délai de livraison est de 3 jours ouvrés.
  pass:
    - Bonjour, comptez trois jours ouvrés.
